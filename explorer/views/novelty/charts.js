// The small charts of a detector's insides: heat maps, histograms and curves.
import {drawAxes, roundTicks, strokeLine} from "explorer/kit/js/axes.js";
import {blank, themeColours, write} from "explorer/kit/js/canvas.js";
import {element, whenChanged} from "explorer/kit/js/dom.js";
import {disc} from "explorer/kit/js/marks.js";
import {createCanvas, keyedList} from "explorer/views/novelty/pieces.js";
import {clipTo, GROUP_COLOURS, keysOf} from "explorer/views/novelty/shapes.js";

const MARK_STYLES = [["red", "dashed", "┆"], ["ink", "solid", "│"], ["purple", "dotted", "┊"]];
const lineColour = (place) => GROUP_COLOURS[place % GROUP_COLOURS.length];

// Square cells, as large as fit. Values run from 0 to 1, or for `signed` from blue to red.
export function drawCells(canvas, {columns, values, signed}) {
  const {pen, width, height} = blank(canvas);
  const colours = themeColours();
  const cell = Math.min(width / columns, height / Math.ceil(values.length / columns));
  const side = cell - (cell > 7 ? 1 : 0);
  values.forEach((value, i) => {
    const [ink, strength] = signed ? [value < 0.5 ? "blue" : "red", Math.abs(2 * value - 1)] : ["ink", value];
    for (const [colour, alpha] of [["empty", 1], [ink, strength]]) {
      Object.assign(pen, {fillStyle: colours[colour], globalAlpha: alpha});
      pen.fillRect(cell * (i % columns), cell * Math.floor(i / columns), side, side);
    }
  });
  pen.globalAlpha = 1;
}

function extentOf(values) {
  const known = values.filter((value) => value !== null);
  const [low, high] = known.length ? [Math.min(...known), Math.max(...known)] : [0, 1];
  return high - low > 1e-12 * Math.abs(high) ? [low, high] : [low - 0.5, high + 0.5];
}

function stacked(lines) {
  let below = [];
  return lines.map((line) => below = line.map((value, i) => value === null ? null : value + (below[i] ?? 0)));
}

// Under a series, `along` gives that picture's `margins` and `range` of rows, and where it `ends`.
export function drawChart(canvas, {kind, x: given, lines: named, axes: [xLabel, yLabel], marks = [], log}, along) {
  const lines = (kind === "stacked" ? stacked : (all) => all)(named.map(([, values]) => values));
  const xs = log ? given.map(Math.log10) : given;
  const gap = kind === "bars" ? (xs[1] - xs[0] || 1) / 2 : 0;
  const across = along?.range ?? extentOf([...xs.map((x) => x - gap), ...xs.map((x) => x + gap)]);
  const [least, most] = extentOf([...lines.flat(), ...kind === "lines" || kind === "dots" ? [] : [0]]);
  const up = [least, most + 0.04 * (most - least)];
  const bottom = along ? [] : roundTicks(across, Math.max(3, canvas.clientWidth / 75)).filter(([, label]) => !gap || !given.every(Number.isInteger) || !label.includes("."));
  const powers = bottom.filter(([, label]) => !label.includes(".")).map(([share, label]) => [share, (10 ** Number(label.replace("−", "-"))).toLocaleString("en")]);
  const left = roundTicks(up, Math.max(3, canvas.clientHeight / 45));
  const axes = drawAxes(canvas, along?.margins ?? [6, 12, 36, roomFor(left)], {left, bottom: log ? powers : bottom});
  const {pen, colours} = axes;
  const [x, y] = [[axes.x, across], [axes.y, up]].map(([place, [low, high]]) => (value) => place((value - low) / (high - low)));
  nameAxes(axes, along ? "" : xLabel, yLabel, 29);
  pen.save();
  clipTo(pen, axes, along?.ends);
  [...lines.entries()].reverse().forEach(([place, line]) => {
    const colour = pen.fillStyle = colours[lineColour(place)];
    const points = line.map((value, i) => value === null ? null : [x(xs[i]), y(value)]);
    if (kind === "lines") strokeLine(pen, points, colour, line.length > 300 ? 1.2 : 2);
    else if (kind === "dots") points.forEach((point) => point && disc(pen, ...point, 2.2, colour));
    else if (kind === "stacked") {
      pen.beginPath();
      [[x(xs[0]), y(0)], ...line.map((value, i) => [x(xs[i]), y(value ?? 0)]), [x(xs.at(-1)), y(0)]].forEach((point) => pen.lineTo(...point));
      pen.fill();
    } else {
      pen.globalAlpha = lines.length > 1 ? 0.65 : 1;
      points.forEach((point, i) => {
        const [left, right] = kind === "bars" ? [x(xs[i] - 0.8 * gap), x(xs[i] + 0.8 * gap)] : [x(xs[i]), x(xs[i + 1])];
        if (point) pen.fillRect(left, point[1], right - left, y(0) - point[1]);
      });
    }
  });
  pen.restore();
  marks.forEach(([, place], i) => {
    const [colour, dash] = MARK_STYLES[i % MARK_STYLES.length];
    strokeLine(pen, [[x(place), axes.y(0)], [x(place), axes.y(1)]], colours[colour], 1.8, dash);
  });
}

// The left margin that these ticks need, beside the axis's name.
export const roomFor = (ticks) => 26 + 6.2 * Math.max(3, ...ticks.map(([, label]) => label.length));

export function nameAxes({pen, x, y, colours}, across, up, below) {
  const style = {size: 11, colour: colours.muted, align: "center"};
  write(pen, across, x(0.5), y(0) + below, {...style, fit: x(1) - x(0) + 20});
  pen.save();
  pen.translate(7, y(0.5));
  pen.rotate(-Math.PI / 2);
  write(pen, up, 0, 0, {...style, fit: y(0) - y(1) + 10});
  pen.restore();
}

export function chartKeys({kind, lines = [], marks = [], ends, signed}) {
  if (kind === "map") return [["■", signed ? "blue" : "faint", ends[0]], ["■", signed ? "red" : "ink", ends[1]]];
  return [
    ...lines.slice(0, GROUP_COLOURS.length).map(([name], i) => [{lines: "—", dots: "●"}[kind] ?? "■", lineColour(i), name]),
    ...marks.map(([name], i) => [MARK_STYLES[i % MARK_STYLES.length][2], MARK_STYLES[i % MARK_STYLES.length][0], name]),
  ];
}

function createChart() {
  let shown;
  const {canvas, room, redraw, remove} = createCanvas(() => shown && (shown.kind === "map" ? drawCells : drawChart)(canvas, shown));
  const [title, keys] = [element("b"), element("div", "keys")];
  const root = element("div", "chart", title, room, keys);
  const showKeys = whenChanged((all) => keys.replaceChildren(...keysOf(all)));
  return {
    root,
    remove,
    show(chart) {
      if (chart === shown) return;
      shown = chart;
      root.classList.toggle("map", chart.kind === "map");
      canvas.ariaLabel = title.textContent = chart.label;
      showKeys(chartKeys(chart));
      redraw();
    },
  };
}

export function createCharts() {
  const root = element("div", "charts");
  const arrange = keyedList(root, createChart);
  const show = (charts = []) => arrange(charts.map((_, i) => i)).forEach((item, i) => item.show(charts[i]));
  return {root, show, remove: () => show()};
}
