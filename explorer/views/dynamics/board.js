// A scene's account, plots, circuit and table. The site's replays draw with this too.
import {element, whenChanged} from "explorer/kit/js/dom.js";
import {createDiagram} from "explorer/views/dynamics/diagram.js";
import {createMatrix} from "explorer/views/dynamics/matrix.js";

const SVG = "http://www.w3.org/2000/svg";

function legendKey({label, colour, kind, dash}) {
  const [swatch, mark] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  const [path, width] = kind === "dots" ? ["M14 5h0", 9] : kind === "bars" ? ["M10 5h10", 10] : ["M0 5h20", 2.5];
  mark.setAttribute("d", path);
  mark.setAttribute("stroke-linecap", kind === "dots" ? "round" : "butt");
  mark.style.cssText = `stroke: var(--${colour}); stroke-width: ${width}; stroke-dasharray: ${dash}`;
  swatch.append(mark);
  return element("span", "", swatch, label);
}

// A plot under its title and legend. Unlike Bokeh's own legend, this one wraps.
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

// `figures` are the elements that draw the plots against time, and last the one at the side.
export function createSceneBoard(figures, report) {
  const [headline, detail, clock] = [element("b"), element("span"), element("time")];
  const warning = Object.assign(element("div", "warning"), {hidden: true});
  warning.setAttribute("role", "alert");
  const strips = figures.map(createPlot);
  const analysis = strips.pop();
  const [diagram, matrix] = [createDiagram(report), createMatrix(report)];
  const analysisCard = element("div", "card analysis", analysis.box);
  const account = element("div", "account", element("p", "", headline, " ", detail), clock);
  const curves = element("div", "card curves", account, warning, ...strips.map(({box}) => box));
  const side = element("div", "side", diagram.box, matrix.box, analysisCard);
  const showMatrix = whenChanged(matrix.show);
  return {
    root: element("div", "board", element("div", "picture", curves, side)),
    show(frame) {
      [headline.textContent, detail.textContent] = [frame.headline, frame.detail];
      clock.textContent = frame.clock;
      [warning.textContent, warning.hidden] = [frame.warning, !frame.warning];
      strips.forEach((strip, i) => strip.show(frame.legends[i] ?? null));
      analysis.show(frame.analysis);
      analysisCard.hidden = !frame.analysis;
      side.hidden = !frame.drawing && !frame.matrix;
      side.classList.toggle("wide", !frame.drawing);
      showMatrix(frame.matrix);
      diagram.show(frame.drawing);
    },
    remove: diagram.remove,
  };
}
