import {element} from "../canvas.js";
import {receiveFrames} from "../frames.js";
import {createGrid, legendOf} from "../grid.js";
import {diamond, disc, square} from "../marks.js";

const LAYERS = {synapses: "Synapses", predictive: "Predictive cells", active: "Active cells"};
// In drawing order, so that on the overview a difference covers an agreement.
const SHAPES = {
  same: {colour: "faint", draw: (pen, x, y, r, c) => square(pen, x, y, 0.7 * r, c.faint)},
  changed: {
    colour: "purple",
    draw(pen, x, y, r, c) {
      square(pen, x, y, 0.9 * r, c.blue);
      pen.fillStyle = c.amber;
      pen.fillRect(x, y - 0.9 * r, 0.9 * r, 1.8 * r);
    },
  },
  only_a: {colour: "blue", draw: (pen, x, y, r, c) => disc(pen, x, y, 0.9 * r, c.blue)},
  only_b: {colour: "amber", draw: (pen, x, y, r, c) => diamond(pen, x, y, 1.1 * r, c.amber)},
};
const CELL_LABELS = {only_a: "only A", only_b: "only B", same: "both"};
const SYNAPSE_LABELS = {only_a: "synapses only in A", only_b: "only in B", changed: "unequal", same: "the same"};

function legendFor(layer) {
  const labels = layer === "synapses" ? SYNAPSE_LABELS : CELL_LABELS;
  const marks = Object.fromEntries(Object.entries(labels).map(([name, label]) => [name, {...SHAPES[name], label}]));
  return legendOf(Object.keys(marks), marks);
}

export function render({model}) {
  const send = (message) => model.send_msg(message);
  const [heading, summary, legend] = [element("h2"), element("p", "muted summary"), element("div", "legend")];
  const canvas = element("canvas");
  canvas.setAttribute("role", "img");
  const grid = createGrid(canvas, {marks: SHAPES, onPick: (pick) => "symbol" in pick || send(pick)});
  const buttons = Object.entries(LAYERS).map(([layer, label]) =>
    Object.assign(element("button", "", label), {value: layer, onclick: () => send({layer})}));
  const [task, bar] = [element("span"), element("progress")];
  const cancel = Object.assign(element("button", "", "Cancel"), {onclick: () => send({cancel: true})});
  const busy = Object.assign(element("div", "busy", task, bar, cancel), {hidden: true});
  let layer;
  const showLegend = () => layer && legend.replaceChildren(...legendFor(layer));

  receiveFrames(model, (frame) => {
    busy.hidden = !frame.progress;
    if (frame.progress) {
      [task.textContent, bar.value] = frame.progress;
      return;
    }
    heading.textContent = frame.heading;
    summary.textContent = frame.summary;
    if (layer !== frame.layer) {
      layer = frame.layer;
      for (const button of buttons) button.setAttribute("aria-pressed", button.value === layer);
      showLegend();
    }
    grid.show(frame.scene);
    canvas.setAttribute("aria-label", `${frame.heading} ${frame.summary}`);
    canvas.dataset.step = frame.step;
  });
  window.addEventListener("htm-theme", showLegend);
  model.on("remove", () => {
    grid.remove();
    window.removeEventListener("htm-theme", showLegend);
  });
  return element("div", "root difference", heading, element("div", "layers", ...buttons), summary,
    element("div", "stage", canvas, busy), legend);
}
