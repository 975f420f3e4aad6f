// The latest rows: value, forecast and interval, the next distribution, and the anomaly score below.
import {drawAxes, roundTicks, strokeLine} from "explorer/kit/js/axes.js";
import {keepDrawn, pointerOn, write} from "explorer/kit/js/canvas.js";
import {element} from "explorer/kit/js/dom.js";
import {diamond} from "explorer/kit/js/marks.js";

const [CHART_LEFT, ODDS_WIDTH, SCORE_HEIGHT, TICKS_HEIGHT] = [56, 74, 30, 22];
const ALARM_REACH = 9;

function fillBetween(pen, lows, highs, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  for (let start = 0, end; start < lows.length; start = end + 1) {
    for (end = start; lows[end] && highs[end];) end++;
    const outline = [...lows.slice(start, end), ...highs.slice(start, end).reverse()];
    outline.forEach((point, i) => pen[i ? "lineTo" : "moveTo"](...point));
  }
  pen.fill();
}

function drawOdds(pen, {edges, shares}, left, y, colours) {
  const densities = shares.map((share, i) => share / Math.max(8, edges[i + 1] - edges[i]));
  const most = Math.max(...densities) || 1;
  pen.fillStyle = colours.blue;
  densities.forEach((density, i) => {
    const [top, bottom] = [y(edges[i + 1] / 1000), y(edges[i] / 1000)];
    pen.fillRect(left, top, (ODDS_WIDTH - 14) * density / most, Math.max(1, bottom - top - 0.5));
  });
}

function drawCurves({pen, x, y, colours}, {lines, odds}, points) {
  pen.save();
  pen.beginPath();
  pen.rect(x(0), y(1), x(1) - x(0) + ODDS_WIDTH, y(0) - y(1));
  pen.clip();
  fillBetween(pen, points(lines.lower), points(lines.upper), `${colours.blue}33`);
  if (odds) drawOdds(pen, odds, x(1) + 8, y, colours);
  if (lines.rival) strokeLine(pen, points(lines.rival), colours.green, 1.5, "dashed");
  strokeLine(pen, points(lines.forecast), colours.blue, 1.75);
  strokeLine(pen, points(lines.value), colours.ink, 1.25);
  pen.restore();
  if (odds) write(pen, "distribution", x(1) + 8, 8, {size: 11, colour: colours.muted});
}

// An event log: a lane for each word, and a mark in it for each row.
function drawLanes({pen, x, y, colours}, {lanes, events, guesses, hits, rows}) {
  const middle = (lane) => y(1 - (lane + 0.5) / lanes.length);
  const [across, high] = [Math.max(1.5, Math.min(9, (x(1) - x(0)) / rows - 1)), Math.min(10, 0.8 * (y(0) - y(1)) / lanes.length)];
  lanes.forEach((word, lane) => {
    strokeLine(pen, [[x(0), middle(lane)], [x(1), middle(lane)]], colours.empty, 1);
    write(pen, word, x(0) - 8, middle(lane), {size: Math.min(11, 1.25 * high), colour: colours.muted, align: "right", fit: x(0) - 8});
  });
  const box = (row, lane) => [x(row / Math.max(1, rows - 1)) - across / 2, middle(lane) - high / 2, across, high];
  [pen.strokeStyle, pen.lineWidth] = [colours.blue, 1];
  pen.setLineDash([]);
  guesses.forEach((lane, row) => lane === null || pen.strokeRect(...box(row, lane)));
  events.forEach((lane, row) => {
    pen.fillStyle = hits[row] ? colours.ink : colours.amber;
    if (lane !== null) pen.fillRect(...box(row, lane));
  });
}

function drawSeries(canvas, chart, step) {
  const {first, rows, lanes, anomaly, thresholds} = chart;
  const left = lanes ? [] : roundTicks(chart.range, Math.max(4, canvas.clientHeight / 45));
  const labels = lanes ?? left.map(([, label]) => label);
  const margin = Math.min(Math.max(CHART_LEFT, ...labels.map((label) => 14 + 6 * label.length)), Math.max(CHART_LEFT, canvas.clientWidth / 5));
  const along = (row) => (row - first) / Math.max(1, rows - 1);
  const axes = drawAxes(canvas, [18, ODDS_WIDTH, SCORE_HEIGHT + TICKS_HEIGHT + 8, margin], {left, bottom: []});
  const {pen, x, y, colours} = axes;
  const points = (heights, down = y) => heights.map((height, i) => height !== null && [x(along(first + i)), down(height / 1000)]);
  const score = (share) => y(0) + 8 + (1 - share) * SCORE_HEIGHT;
  const small = {size: 11, colour: colours.muted};
  (lanes ? drawLanes : drawCurves)(axes, chart, points);

  pen.fillStyle = colours.empty;
  pen.fillRect(x(0), score(1), x(1) - x(0), SCORE_HEIGHT);
  pen.fillStyle = colours.amber;
  const across = Math.max(1.5, x(along(first + 1)) - x(0));
  for (const point of points(anomaly, score)) if (point) pen.fillRect(point[0] - across / 2, point[1], across, score(0) - point[1]);
  const levels = thresholds.flatMap(([row, level], i) => [row, thresholds[i + 1]?.[0] ?? first + rows - 1].map((at) => [x(along(at)), score(level)]));
  strokeLine(pen, levels, colours.red, 1, "dashed");
  write(pen, "anomaly", margin - 6, score(0.5), {...small, align: "right"});
  write(pen, "threshold", x(1) + 8, levels.at(-1)[1], small);
  for (const [row, label] of chart.ticks) {
    pen.fillStyle = colours.faint;
    pen.fillRect(x(along(row)), score(0), 1, 4);
    const words = x(1) - x(0) < 420 ? label.replace(/^\d{4}-(?=.* )/, "") : label;  // Without the year, if need be.
    write(pen, words, x(along(row)), score(0) + 13, {...small, align: "center", fit: (x(1) - x(0)) / 4 - 6});
  }

  const rule = (row, colour, dash) => strokeLine(pen, [[x(along(row)), y(1)], [x(along(row)), score(0)]], colour, 1, dash);
  if (step) rule(step - 1, colours.muted, "solid");
  let free = Infinity;  // Of labels that would overlap, the latest is kept.
  for (const [row, label] of chart.injections.filter(([row]) => row >= first && row <= step).reverse()) {
    rule(row, colours.purple, "dotted");
    const right = x(along(row)) - 10;
    if (right < free) free = right - write(pen, label, right, 8, {size: 11, colour: colours.purple, align: "right"});
  }
  for (const row of chart.alarms) {
    rule(row, colours.red, "dotted");
    diamond(pen, x(along(row)), 9, 7, colours.red);
  }
  return (place) => chart.alarms.find((row) => Math.abs(x(along(row)) - place) < ALARM_REACH);
}

export function createChart(onAlarm) {
  const canvas = element("canvas");
  canvas.setAttribute("role", "img");
  let [frame, alarmAt] = [null, () => undefined];
  const draw = () => { if (frame && canvas.clientWidth) alarmAt = drawSeries(canvas, frame.chart, frame.step); };
  const target = (event) => onAlarm && alarmAt(pointerOn(canvas, event)[0]);
  canvas.onpointermove = (event) => { canvas.style.cursor = Number.isInteger(target(event)) ? "pointer" : ""; };
  canvas.onclick = (event) => Number.isInteger(target(event)) && onAlarm(target(event));
  return {
    root: element("div", "room", canvas),
    show(next) {
      frame = next;
      draw();
      canvas.setAttribute("aria-label", `${frame.place}. ${frame.sentence}`);
      canvas.dataset.step = frame.step;
    },
    remove: keepDrawn(canvas, draw),
  };
}
