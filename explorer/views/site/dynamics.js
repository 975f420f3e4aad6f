// With no server there is no Bokeh, so the plots are drawn here from what `Plot.as_data` gives.
import {drawAxes, roundTicks, strokeLine} from "explorer/kit/js/axes.js";
import {keepDrawn} from "explorer/kit/js/canvas.js";
import {element, shadowed} from "explorer/kit/js/dom.js";
import {createSceneBoard} from "explorer/views/dynamics/board.js";
import {disc} from "explorer/kit/js/marks.js";
import {rowOf} from "explorer/views/site/views.js";

const FIGURES = 5;

function drawPlot(canvas, {xs, ys, series, cursor, last}) {
  const ticks = {left: roundTicks(ys, Math.max(2, canvas.clientHeight / 40)), bottom: last ? roundTicks(xs, 7) : []};
  const {pen, x, y, colours} = drawAxes(canvas, [8, 16, last ? 24 : 6, 52], ticks);
  const [across, down] = [[x, xs], [y, ys]].map(([place, [low, high]]) => (value) => place((value - low) / (high - low)));
  pen.save();
  pen.beginPath();
  pen.rect(x(0), y(1), x(1) - x(0), y(0) - y(1));
  pen.clip();
  for (const line of series) {
    const points = line.x.map((value, i) => [across(value), down(line.y[i])]);
    if (line.kind === "dots") points.forEach((point) => disc(pen, ...point, 4.5, colours[line.colour]));
    else if (line.kind === "bars") points.forEach((point) => strokeLine(pen, [[point[0], down(0)], point], colours[line.colour], 0.8 * (across(1) - across(0))));
    else strokeLine(pen, points, colours[line.colour], line.dash === "solid" ? 2.5 : 2, line.dash);
  }
  if (cursor !== null) strokeLine(pen, [[across(cursor), y(0)], [across(cursor), y(1)]], colours.muted, 1.5);
  pen.restore();
}

window.recordedViews.dynamics = ({styles}) => {
  const canvases = Array.from({length: FIGURES}, () => element("canvas"));
  const board = createSceneBoard(canvases, () => {});
  let plots = [];
  const draw = () => plots.forEach((plot, i) => plot && drawPlot(canvases[i], plot));
  canvases.forEach((canvas) => {
    canvas.style.cssText = "width: 100%; height: 100%";
    keepDrawn(canvas, draw);
  });
  return {
    roots: [rowOf(shadowed("view", styles.dynamics, board.root))],
    show(frame) {
      plots = Object.assign([...frame.plots], {[FIGURES - 1]: frame.side});
      board.show(frame);
      draw();
    },
  };
};
