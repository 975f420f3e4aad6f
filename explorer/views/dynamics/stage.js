import {element} from "../canvas.js";
import {receiveFrames} from "../frames.js";
import {createDiagram} from "./diagram.js";
import {createMatrix} from "./matrix.js";

const SVG = "http://www.w3.org/2000/svg";
const WAITING = "Getting ready. The very first use compiles the models, which can take half a minute.";

// Wraps `draw` so that it is skipped for data that it has just drawn.
function whenChanged(draw) {
  let last;
  return (data) => {
    const text = JSON.stringify(data);
    if (text !== last) draw(data);
    last = text;
  };
}

function legendKey({label, colour, kind, dash}) {
  const [swatch, mark] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  const [path, width] = kind === "dots" ? ["M14 5h0", 9] : kind === "bars" ? ["M10 5h10", 10] : ["M0 5h20", 2.5];
  mark.setAttribute("d", path);
  mark.setAttribute("stroke-linecap", kind === "dots" ? "round" : "butt");
  mark.style.cssText = `stroke: var(--${colour}); stroke-width: ${width}; stroke-dasharray: ${dash}`;
  swatch.append(mark);
  return element("span", "", swatch, label);
}

// A Bokeh plot under its title and legend. Unlike Bokeh's own legend, this one wraps.
function createPlot(child) {
  const [legend, xLabel, note] = ["legend", "x-label note", "note"].map((name) => element("div", name));
  const box = element("div", "plot", legend, element("div", "figure", child), xLabel, note);
  const show = whenChanged((plot) => {
    box.hidden = !plot;
    if (!plot) return;
    box.style.flex = `${plot.weight} 1 ${plot.x_label ? 48 : 26}px`;
    legend.replaceChildren(element("b", "", plot.title), ...plot.keys.map(legendKey));
    [xLabel.textContent, note.textContent] = [plot.x_label ?? "", plot.note ?? ""];
  });
  show(null);
  return {box, show};
}

function equation([tex, source]) {
  const formula = element("span");
  window.katex.render(tex, formula, {output: "mathml"});
  const numbered = /^\d/.test(source) ? `eq. ${source}` : source;
  return element("div", "equation", formula, element("span", "note", numbered));
}

export function render({model}) {
  const report = (message) => model.send_msg(message);
  const [headline, detail, clock] = [element("b"), element("span"), element("time")];
  const [warning, waiting] = [element("div", "warning"), element("div", "waiting", WAITING)];
  const equations = element("div", "card equations");
  warning.setAttribute("role", "alert");
  warning.hidden = true;
  const strips = model.get_child("strips").map(createPlot);
  const analysis = strips.pop();
  const [diagram, matrix] = [createDiagram(report), createMatrix(report)];
  const analysisCard = element("div", "card analysis", analysis.box);
  const account = element("div", "account", element("p", "", headline, " ", detail), clock);
  const curves = element("div", "card curves", account, warning, ...strips.map(({box}) => box));
  const side = element("div", "side", diagram.box, matrix.box, analysisCard);
  const board = element("div", "board", element("div", "picture", curves, side), equations, waiting);
  const showEquations = whenChanged((all) => equations.replaceChildren(...all.map(equation)));
  const showMatrix = whenChanged(matrix.show);
  let [awaited, painted] = [null, 0];

  model.on("msg:custom", (message) => {
    if (message.awaited) [awaited, waiting.hidden] = [message.awaited, false];
  });
  receiveFrames(model, (frame) => {
    if ([null, frame.marks.bench].includes(awaited)) [awaited, waiting.hidden] = [null, true];
    [headline.textContent, detail.textContent] = [frame.headline, frame.detail];
    clock.textContent = frame.clock;
    [warning.textContent, warning.hidden] = [frame.warning, !frame.warning];
    strips.forEach((strip, i) => strip.show(frame.legends[i] ?? null));
    analysis.show(frame.analysis);
    analysisCard.hidden = !frame.analysis;
    equations.hidden = !frame.equations.length;
    side.hidden = !frame.drawing && !frame.matrix;
    side.classList.toggle("wide", !frame.drawing);
    showMatrix(frame.matrix);
    showEquations(frame.equations);
    diagram.show(frame.drawing);
    Object.assign(board.dataset, frame.marks, {frame: ++painted});
  });
  model.on("remove", diagram.remove);
  return board;
}
