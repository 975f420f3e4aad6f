// Draws one plot of figure.py. A point is [x, mean, deviation].
// Each function returns tracks for pointing at: [{line, seed, opens, spots: [{x, at, words}]}].
import {drawAxes, roundTicks, strokeLine} from "explorer/kit/js/axes.js";
import {write} from "explorer/kit/js/canvas.js";
import {diamond, disc} from "explorer/kit/js/marks.js";

const TICK_PIXELS = {across: 85, down: 50};
const NAMES_WIDTH = 116;
const TALLEST_BAR = 30;
const ASIDE = 13;  // A published point moves this far only where it would hide one of ours.

const figured = (value) => value.toLocaleString("en", value >= 1000 ? {maximumFractionDigits: 0} : {maximumSignificantDigits: 3});
const withSpread = (mean, sd) => figured(mean) + (sd ? ` ± ${sd.toLocaleString("en", {maximumSignificantDigits: 2})}` : "");
const shareOf = ([low, high]) => (value) => (value - low) / (high - low);

function valueRange({y_range: range, lines}) {
  if (range) return [range[0], range[1] + 0.03 * (range[1] - range[0])];
  const points = lines.flatMap((line) => [...line.points, ...line.published, ...line.runs.flat()]);
  return [0, 1.06 * Math.max(0, ...points.map(([, mean, sd]) => mean + (sd ?? 0))) || 1];
}

function whisker(pen, from, to, colour) {
  const [dx, dy] = from[0] === to[0] ? [3.5, 0] : [0, 3];
  strokeLine(pen, [from, to, ...[from, to].flatMap(([x, y]) => [null, [x - dx, y - dy], [x + dx, y + dy]])], colour, 1.3);
}

export function publishedMark(pen, [x, y], colour, colours) {
  diamond(pen, x, y, 8, colours.card);
  diamond(pen, x, y, 6.5, colour);
  diamond(pen, x, y, 3.7, colours.card);
}

// HTM's tracks are its single runs, and come first.
function tracksOf(plot, place, where, placePublished = place) {
  const spots = (points, say, put = place) => points.map((point) => ({x: point[0], at: put(point), words: say(point)}));
  return plot.lines.flatMap(({label, points, runs, published}, line) => [
    ...runs.map((run, seed) => ({line, seed, opens: true, spots: spots(run, ([x, y]) => `${label}, seed ${seed}${where(x)}: ${figured(y)}`)})),
    {line, seed: 0, spots: spots(runs.length ? [] : points, ([x, mean, sd]) => `${label}${where(x)}: ${withSpread(mean, sd)}`)},
    {spots: spots(published, ([x, value, error, source]) => `${label}${where(x)}, published: ${withSpread(value, error)}, ${source}`, placePublished)},
  ]).filter((track) => track.spots.length).sort((a, b) => !a.opens - !b.opens);
}

function drawLine(pen, {points, runs, dash}, colour, place, dotted) {
  const [highs, lows] = [1, -1].map((sign) => points.map(([x, mean, sd]) => place([x, mean + sign * (sd ?? 0)])));
  if (dotted) points.forEach(([, , sd], i) => sd && whisker(pen, highs[i], lows[i], colour));
  else {
    pen.beginPath();
    for (const corner of [...highs, ...lows.reverse()]) pen.lineTo(...corner);
    Object.assign(pen, {fillStyle: colour, globalAlpha: runs.length ? 0.2 : 0.11}).fill();
  }
  pen.globalAlpha = 0.5;
  for (const run of runs) {
    if (dotted) run.forEach((point) => disc(pen, ...place(point), 2.5, colour));
    else strokeLine(pen, run.map(place), colour, 0.7);
  }
  pen.globalAlpha = 1;
  strokeLine(pen, points.map(place), colour, runs.length ? 3 : 1.8, dash);
  if (dotted) points.forEach((point) => disc(pen, ...place(point), 4, colour));
}

export function drawLines(canvas, plot) {
  const [[low, high], dotted] = [plot.x_range, plot.kind === "points"];
  const room = (high - low || 1) * (dotted || high === low ? 0.04 : 0);
  const [across, up] = [[low - room, high + room], valueRange(plot)];
  const {pen, x, y, colours} = drawAxes(canvas, [10, 22, 42, 62], {
    left: roundTicks(up, Math.max(2, canvas.clientHeight / TICK_PIXELS.down)),
    bottom: roundTicks(across, Math.max(2, canvas.clientWidth / TICK_PIXELS.across)),
  });
  const place = ([at, value]) => [x(shareOf(across)(at)), y(Math.min(1, Math.max(0, shareOf(up)(value))))];
  const label = {size: 12, colour: colours.muted, align: "center"};
  write(pen, plot.x_label, x(0.5), y(0) + 33, {...label, fit: canvas.clientWidth - 30});
  pen.save();
  pen.translate(9, y(0.5));
  pen.rotate(-Math.PI / 2);
  write(pen, plot.y_label, 0, 0, {...label, fit: canvas.clientHeight});
  pen.restore();
  for (const [at] of plot.marks) strokeLine(pen, up.map((value) => place([at, value])), colours.muted, 1, "dashed");
  for (const line of plot.lines.toReversed()) drawLine(pen, line, colours[line.colour], place, dotted);
  for (const [at, words] of plot.marks) {
    const before = shareOf(across)(at) > 0.2;  // The lines fall after a change.
    write(pen, words, place([at, 0])[0] + (before ? -6 : 6), y(0) - 9, {size: 12, bold: true, colour: colours.muted, align: before ? "right" : "left"});
  }
  const dots = dotted ? plot.lines.flatMap((line) => line.points.map(place)) : [];
  function beside(point) {
    const [left, top] = place(point);
    return [left + ASIDE * dots.some((dot) => Math.hypot(dot[0] - left, dot[1] - top) < 8), top];
  }
  for (const {published, colour} of plot.lines.toReversed()) {
    for (const [at, value, error] of published) {
      const middle = beside([at, value]);
      if (error) whisker(pen, ...[-error, error].map((by) => [middle[0], place([at, value + by])[1]]), colours[colour]);
      publishedMark(pen, middle, colours[colour], colours);
    }
  }
  return tracksOf(plot, place, (at) => ` at ${at.toLocaleString("en")}`, beside);
}

// Bars lie level, a row for each of `names`, so that plots side by side need the names only once.
export function drawBars(canvas, plot, names, named) {
  const range = valueRange(plot);
  const left = named ? NAMES_WIDTH : 8;
  const pitch = Math.min(TALLEST_BAR, (canvas.clientHeight - 48) / names.length);
  const ticks = roundTicks(range, Math.max(2, (canvas.clientWidth - left) / 55));
  const {pen, x, y, colours} = drawAxes(canvas, [6, 14, canvas.clientHeight - 6 - pitch * names.length, left], {left: [], bottom: ticks});
  for (const [share] of ticks) strokeLine(pen, [[x(share), y(0)], [x(share), y(1)]], colours.empty);
  write(pen, plot.y_label, x(0.5), y(0) + 33, {size: 12, colour: colours.muted, align: "center", fit: x(1) - x(0) + 20});
  const level = (name) => y(1) + (names.indexOf(name) + 0.5) * pitch;
  if (named) names.forEach((name) => write(pen, name, left - 8, level(name), {align: "right", fit: left - 8}));
  const place = ([at, value]) => [x(Math.max(0, shareOf(range)(value))), level(plot.lines[at].label)];
  plot.lines.forEach(({points, runs, published, colour}, at) => {
    for (const [, mean, sd] of points) {
      const [end, middle] = place([at, mean]);
      pen.fillStyle = colours[colour];
      pen.fillRect(x(0), middle - 0.34 * pitch, end - x(0), 0.68 * pitch);
      if (sd) whisker(pen, place([at, mean - sd]), place([at, mean + sd]), colours.ink);
    }
    for (const point of runs.flat()) disc(pen, ...place(point), 2, colours.ink);
    for (const point of published) publishedMark(pen, place(point), colours.ink, colours);
  });
  return tracksOf(plot, place, () => "");
}
