// The Points bench: up to four planes, and the tools that move the probe, draw and erase.
import {pointerOn} from "explorer/kit/js/canvas.js";
import {button, element, whenChanged} from "explorer/kit/js/dom.js";
import {createCharts} from "explorer/views/novelty/charts.js";
import {createCanvas, createReading, explained, keyedList, labelled} from "explorer/views/novelty/pieces.js";
import {drawPlane} from "explorer/views/novelty/plane.js";
import {keysOf, shapeKeys} from "explorer/views/novelty/shapes.js";

const POINT_TOOLS = {
  Probe: "Drag over a picture, or use the arrow keys on it, to ask about any place.",
  Draw: "Click to add a training point, or drag to spray them. Enter adds one at the probe.",
  Erase: "Drag over training points to remove them. Enter erases at the probe.",
};
const NUDGES = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1]};
const [NUDGE, SPRAY_GAP, SPRAY_WIDTH] = [0.02, 0.008, 0.05];

// A detector's charts, as [those that its panel has room for, those that go to its card].
export function chartsOf(parts, key) {
  const [own, among] = [(parts[`met:${key}`] ?? parts[`inside:${key}`])?.charts ?? [], parts[`among:${key}`] ?? []];
  const {bench, shown} = parts.view;
  if (bench !== "points") return [[], bench === "series" ? own : []];
  return shown.length === 1 ? [[...own, ...among], []] : shown.length < 4 ? [among, own] : [[], [...own, ...among]];
}

const withinPicture = (share) => Math.min(1, Math.max(0, share));

function createPlanePanel(key, send, hand) {
  let [content, axes] = [];
  const {canvas, room, redraw, remove} = createCanvas(() => { axes = content && drawPlane(canvas, content); });
  const [reading, charts, keys] = [createReading(key, send), createCharts(), element("div", "keys")];
  const root = element("div", "card panel", element("div", "within", reading.head, room, element("div", "beside", reading.body, keys, charts.root)));
  const showKeys = whenChanged((all) => keys.replaceChildren(...keysOf(all)));
  const sharesAt = (event) => {
    const [[across, down], {x, y}] = [pointerOn(canvas, event), axes];
    return [(across - x(0)) / (x(1) - x(0)), (down - y(0)) / (y(1) - y(0))].map(withinPicture);
  };
  Object.assign(canvas, {
    onmousedown: (event) => event.preventDefault(),  // Without the focus, the arrow keys still step.
    onpointerdown(event) {
      if (!axes || event.button || canvas.tabIndex < 0) return;
      canvas.setPointerCapture(event.pointerId);
      hand.use(sharesAt(event), true);
    },
    onpointermove: (event) => axes && canvas.hasPointerCapture(event.pointerId) && hand.use(sharesAt(event)),
    onkeydown: hand.press,
  });
  canvas.dataset.arrows = "";
  return {
    root,
    remove: () => [remove, charts.remove].forEach((undo) => undo()),
    show(parts, marks) {
      const [land, inside, met] = ["land", "inside", "met"].map((name) => parts[`${name}:${key}`]);
      canvas.ariaLabel = reading.show(parts, root);
      if (parts.view.probing) canvas.tabIndex = 0;
      else canvas.removeAttribute("tabindex");
      charts.show(chartsOf(parts, key)[0]);
      showKeys([...shapeKeys(inside?.shapes ?? []), ...shapeKeys(met?.shapes ?? [], "red").map(([sign, colour, label]) => [sign, colour, `${label} (probe)`])]);
      const next = {scene: parts.scene, land, inside, met, ...marks};
      const changed = !content || Object.keys(next).some((name) => next[name] !== content[name]);
      content = next;
      if (changed) redraw();
    },
  };
}

function planeLegend({shaded, outliers, tests, stepping}) {
  return keysOf([
    ...shaded ? [["■", "blue", "normal"], ["■", "amber", "novel"], ["—", "ink", "boundary"]] : [],
    ["●", "muted", "training point"], ["⊕", "ink", "probe"],
    ...outliers ? [["◆", "red", "outlier"]] : [],
    ...tests ? [["✕", "purple", "novel test point"]] : [],
    ...stepping ? [["●", "faint", "not yet learnt"], ["○", "red", "latest point"]] : [],
  ]);
}

export function createPoints(send, isCaughtUp) {
  let [parts, tool, probe, sketch, sprayed] = [null, "Probe", null, []];
  const placeOf = (shares) => shares.map((share, i) => {
    const [low, span] = [parts.scene.low[i], parts.scene.span[i]];
    return Number((low + share * span).toFixed(Math.min(100, Math.max(0, Math.ceil(2.5 - Math.log10(span))))));
  });
  const moveProbe = (shares) => {
    probe = shares;
    send("probe", placeOf(shares).join());
  };
  const hand = {
    use(shares, first) {
      if (tool === "Probe") moveProbe(shares);
      else if (tool === "Erase") send("erase", shares.join(), true);
      else if (first || Math.hypot(shares[0] - sprayed[0], shares[1] - sprayed[1]) > SPRAY_GAP) {
        const added = first ? shares : shares.map((share) => withinPicture(share + SPRAY_WIDTH * (Math.random() - Math.random())));
        [sprayed, sketch] = [shares, [...sketch, ...added]];
        send("draw", added.join(), true);
      }
      paint();
    },
    press(event) {
      if (event.key === "Enter") hand.use(probe.map(withinPicture), true);
      if (!NUDGES[event.key]) return;
      event.preventDefault();
      moveProbe(probe.map((share, i) => withinPicture(share + NUDGE * NUDGES[event.key][i])));
      paint();
    },
  };

  const [panels, legend, note] = [element("div", "panels"), element("div", "keys"), element("span", "note")];
  const arrange = keyedList(panels, (key) => createPlanePanel(key, send, hand));
  const showLegend = whenChanged((which) => legend.replaceChildren(...planeLegend(which), note));
  const boxes = ["across", "up"].map((way) => explained(labelled(element("input"), `Probe ${way}`), "Probe", "Where the probe stands. Type a number to move it."));
  boxes.forEach((box) => { box.onchange = () => send("probe", boxes.map(({value}) => value.trim().replace(",", ".")).join()); });
  const toolButtons = Object.entries(POINT_TOOLS).map(([name, help]) => explained(button(name, () => {
    tool = name;
    paint();
  }), name, help));
  const clear = explained(button("Undo drawing", () => send("clear")), "Undo drawing", "Takes back all that you drew and erased.");
  let painted = [];

  function paint() {
    toolButtons.forEach((each) => { each.ariaPressed = each.textContent === tool; });
    painted.forEach((panel) => panel.show(parts, {probe, sketch}));
  }

  return {
    root: element("div", "bench", legend, panels),
    tools: element("div", "tools", clear, ...toolButtons, element("span", "note", "probe at"), ...boxes),
    account({view, scene}) {
      const [points, step, end] = [scene.points.length / 2, view.step, view.end].map((count) => count.toLocaleString("en"));
      return view.step < view.end ? `Learning ${points} points: step ${step} of ${end}.` : `${points} points are learnt as normal.${view.probing ? " Drag the probe." : ""}`;
    },
    remove: () => arrange([]),
    show(next) {
      const {view, scene} = next;
      if (!parts || isCaughtUp()) {
        const shares = next.probe.map((value, i) => (value - scene.low[i]) / scene.span[i]);
        if (shares.join() !== probe?.join()) probe = shares;  // The same objects spare a redraw.
        if (sketch.length) sketch = [];
      }
      parts = next;
      if (!view.tools) tool = "Probe";
      if (!boxes.some((box) => box.matches(":focus"))) placeOf(probe).forEach((value, i) => { boxes[i].value = value; });
      [panels.dataset.count, clear.hidden, note.textContent] = [view.shown.length, !scene.edited, scene.note];
      showLegend({shaded: view.shown.some((key) => next[`land:${key}`]), outliers: scene.outliers > 0, tests: scene.tests.length > 0, stepping: view.step < view.end});
      painted = arrange(view.shown);
      paint();
    },
  };
}
