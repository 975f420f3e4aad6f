import {button, element} from "explorer/kit/js/dom.js";
import {createGrid, legendOf} from "explorer/kit/cells/grid.js";
import {MARKS, diamond, disc, square} from "explorer/kit/js/marks.js";

const LAYERS = {synapses: "Synapses", predictive: "Predictive cells", active: "Active cells"};
// In drawing order, so that on the overview a difference covers an agreement.
const SHAPES = {
  dead: MARKS.dead,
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

function legendFor(layer, damaged) {
  const labels = {...layer === "synapses" ? SYNAPSE_LABELS : CELL_LABELS, ...damaged && {dead: MARKS.dead.label}};
  const marks = Object.fromEntries(Object.entries(labels).map(([name, label]) => [name, {...SHAPES[name], label}]));
  return legendOf(Object.keys(marks), marks);
}

// Without `send`, it only shows.
export function createDifference(send) {
  const [heading, summary, legend] = [element("h2"), element("p", "muted summary"), element("div", "legend")];
  const canvas = element("canvas");
  canvas.setAttribute("role", "img");
  const grid = createGrid(canvas, {marks: SHAPES, onPick: send && ((pick) => "symbol" in pick || send(pick))});
  const buttons = Object.entries(send ? LAYERS : {}).map(([layer, label]) =>
    Object.assign(button(label, () => send({layer})), {value: layer}));
  const [task, bar] = [element("span"), element("progress")];
  const busy = Object.assign(element("div", "busy", task, bar, button("Cancel", () => send({cancel: true}))), {hidden: true});
  let layer, damaged;
  const showLegend = () => layer && legend.replaceChildren(...legendFor(layer, damaged));
  window.addEventListener("htm-theme", showLegend);

  return {
    root: element("div", "root difference", heading, element("div", "layers", ...buttons), summary,
      element("div", "stage", canvas, busy), legend),
    show(frame) {
      busy.hidden = !frame.progress;
      if (frame.progress) {
        [task.textContent, bar.value] = frame.progress;
        return;
      }
      heading.textContent = frame.heading;
      summary.textContent = frame.summary;
      if (layer !== frame.layer || damaged !== "dead" in frame.scene.marks) {
        [layer, damaged] = [frame.layer, "dead" in frame.scene.marks];
        for (const each of buttons) each.setAttribute("aria-pressed", each.value === layer);
        showLegend();
      }
      grid.show(frame.scene);
      canvas.setAttribute("aria-label", `${frame.heading} ${frame.summary}`);
      canvas.dataset.step = frame.step;
    },
    remove() {
      grid.remove();
      window.removeEventListener("htm-theme", showLegend);
    },
  };
}
