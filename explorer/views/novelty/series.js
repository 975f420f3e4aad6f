// The Series bench: the series, and under it each detector's scores, all on one axis of rows.
import {drawAxes, roundTicks, strokeLine} from "explorer/kit/js/axes.js";
import {pointerOn} from "explorer/kit/js/canvas.js";
import {element, whenChanged} from "explorer/kit/js/dom.js";
import {diamond} from "explorer/kit/js/marks.js";
import {chartKeys, drawChart, nameAxes} from "explorer/views/novelty/charts.js";
import {createCanvas, createReading, keyedList} from "explorer/views/novelty/pieces.js";
import {clipTo, drawShapes, keysOf, pixelsOf, shapeKeys} from "explorer/views/novelty/shapes.js";

const LANE_MARGINS = [8, 18, 6, 72];

const shareOfRow = ({rows: [first, stop]}, row) => Math.min(1, Math.max(0, (row - first) / (stop - first)));

// Axes with the normal start and the known faults shaded, and a line after the latest row.
function drawLane(canvas, {scene, view}, heights, label, withRows) {
  const ticks = {left: roundTicks(heights, Math.max(3, canvas.clientHeight / 35)), bottom: withRows ? roundTicks(scene.rows.map((row) => row + 0.5), Math.max(2, canvas.clientWidth / 80)) : []};
  const axes = drawAxes(canvas, withRows ? LANE_MARGINS.with(2, 34) : LANE_MARGINS, ticks);
  const {pen, x, y, colours} = axes;
  nameAxes(axes, withRows ? "Row" : "", label, 27);
  for (const [rows, colour, alpha] of [[[0, scene.normal], "blue", 0.08], ...scene.faults.map((fault) => [fault, "amber", 0.35])]) {
    const [left, right] = rows.map((row) => x(shareOfRow(scene, row)));
    Object.assign(pen, {fillStyle: colours[colour], globalAlpha: alpha});
    if (right > left) pen.fillRect(left - 0.5, y(1), Math.max(2, right - left + 1), y(0) - y(1));
  }
  pen.globalAlpha = 1;
  const ends = shareOfRow(scene, view.step);
  if (view.step < view.end) strokeLine(pen, [[x(ends), y(0)], [x(ends), y(1)]], colours.muted, 1.5);
  return {...axes, ends};
}

function drawSeries(canvas, parts) {
  const {scene, view} = parts;
  const axes = drawLane(canvas, parts, scene.heights, scene.label, true);
  const {pen, colours} = axes;
  const line = pixelsOf(scene.line, axes);
  if (view.step < view.end) strokeLine(pen, line, colours.faint, 1);
  pen.save();
  clipTo(pen, axes, axes.ends);
  drawShapes(pen, parts[`inside:${view.focus}`]?.shapes ?? [], axes);
  strokeLine(pen, line, colours.ink, line.length > 600 ? 1 : 1.5);
  pen.restore();
}

function drawScores(canvas, parts, {heights, line, threshold, alarms}) {
  const axes = drawLane(canvas, parts, heights, "Score");
  const {pen, x, y, colours} = axes;
  pen.save();
  clipTo(pen, axes, axes.ends);
  strokeLine(pen, pixelsOf(line, axes), colours.blue, 1.1);
  pen.restore();
  if (threshold !== null) strokeLine(pen, [[x(0), y(threshold)], [x(1), y(threshold)]], colours.red, 1.3, "dashed");
  for (const row of alarms) if (row < parts.view.step) diamond(pen, x(shareOfRow(parts.scene, row + 0.5)), y(1) - 2, 4, colours.red);
}

// A caption and a picture, on which a click or a drag goes to a row.
function createLane(caption, draw, send) {
  let parts;
  const {canvas, room, redraw, remove} = createCanvas(() => parts && draw(canvas, parts));
  const seek = (event) => {
    const [[first, stop], [, right, , left]] = [parts.scene.rows, LANE_MARGINS];
    const share = (pointerOn(canvas, event)[0] - left) / (canvas.clientWidth - left - right);
    send("step", String(Math.ceil(first + Math.min(1, Math.max(0, share)) * (stop - first))));
  };
  const isWhole = () => parts.scene.rows[1] - parts.scene.rows[0] === parts.view.end;
  canvas.onpointerdown = (event) => {
    if (isWhole()) canvas.setPointerCapture(event.pointerId);  // A part would move under the hand.
    seek(event);
  };
  canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && seek(event);
  return {
    root: element("div", "card lane", element("div", "caption", ...caption), room),
    remove,
    paint(next, label) {
      [parts, canvas.ariaLabel] = [next, label];
      redraw();
    },
  };
}

function createScoreLane(key, send) {
  const reading = createReading(key, send);
  const draw = (canvas, parts) => parts[`strip:${key}`] ? drawScores(canvas, parts, parts[`strip:${key}`]) : drawLane(canvas, parts, [0, 1], "Score");
  const lane = createLane([reading.head, reading.body], draw, send);
  return {...lane, show: (parts) => lane.paint(parts, reading.show(parts, lane.root))};
}

function createKeyedLane(draw, describe, send) {
  const [title, keys] = [element("b"), element("div", "keys")];
  const lane = createLane([title, keys], draw, send);
  const showKeys = whenChanged((all) => keys.replaceChildren(...keysOf(all)));
  const show = (parts) => {
    const [label, all] = describe(parts);
    showKeys(all);
    lane.paint(parts, title.textContent = label);
  };
  return {...lane, show};
}

function createSeriesLane(send) {
  const lane = createKeyedLane(drawSeries, ({view, ...parts}) => {
    const shapes = parts[`inside:${view.focus}`]?.shapes ?? [];
    const whose = view.titles[view.shown.indexOf(view.focus)];
    return [shapes.length ? `The series, seen by: ${whose}` : "The series", [["—", "ink", "value"], ...shapeKeys(shapes)]];
  }, send);
  lane.root.classList.add("upper");
  return lane;
}

// A chart of the chosen detector's insides that runs along the series.
function createStripLane(place, send) {
  const chartOf = (parts) => parts[`inside:${parts.view.focus}`].strips[place];
  const draw = (canvas, parts) => drawChart(canvas, chartOf(parts), {margins: LANE_MARGINS, range: parts.scene.rows.map((row) => row - 0.5), ends: shareOfRow(parts.scene, parts.view.step)});
  return createKeyedLane(draw, (parts) => [chartOf(parts).label, chartKeys(chartOf(parts))], send);
}

export function createStreams(send) {
  const [lanes, legend, note] = [element("div", "lanes"), element("div", "keys"), element("span", "note")];
  const arrange = keyedList(lanes, (name) => name === "" ? createSeriesLane(send) : (Number.isInteger(name) ? createStripLane : createScoreLane)(name, send));
  const showLegend = whenChanged((faults) => legend.replaceChildren(...keysOf([
    ["■", "line", "taken as normal"], ...faults ? [["■", "amber", "known fault"]] : [],
    ["—", "blue", "score, cut off at the top"], ["┄", "red", "threshold"], ["◆", "red", "alarm"],
  ]), note));
  return {
    root: element("div", "bench", legend, lanes),
    tools: element("div"),
    account: ({view}) => `${view.step.toLocaleString("en")} of ${view.end.toLocaleString("en")} rows read. The verdicts are on the latest.`,
    remove: () => arrange([]),
    show(parts) {
      const {view, scene} = parts;
      const strips = (parts[`inside:${view.focus}`]?.strips ?? []).map((_, place) => place);
      note.textContent = scene.note;
      showLegend(scene.faults.length > 0);
      arrange(["", ...strips, ...view.shown]).forEach((lane) => lane.show(parts));
    },
  };
}
