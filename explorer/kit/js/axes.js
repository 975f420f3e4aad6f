// The axes of the small live charts.
import {blank, themeColours, write} from "explorer/kit/js/canvas.js";

export const DASHES = {solid: [], dashed: [6, 4], dotted: [2, 3], dotdash: [2, 4, 7, 4]};
export const compactNumber = new Intl.NumberFormat("en", {notation: "compact"}).format;

function tickLabel(value, step) {
  const size = Math.abs(value);
  const digits = Math.max(0, Math.floor(Math.log10(size / step)));  // Enough to tell neighbours apart.
  const label = size >= 1e9 || (size && size < 1e-4) ? value.toExponential(Math.min(15, digits + 1)) : value.toLocaleString("en", {maximumFractionDigits: 6});
  return label.replace(/^-0$/, "0").replace("-", "−");
}

// About `count` round values within a range, as ticks for `drawAxes`.
export function roundTicks([low, high], count) {
  const rough = (high - low) / count;
  const step = [1, 2, 5, 10].map((k) => k * 10 ** Math.floor(Math.log10(rough))).find((each) => each >= rough);
  const first = Math.ceil(low / step);
  return Array.from({length: Math.min(20, Math.floor(high / step) - first + 1)}, (_, i) => (first + i) * step)
    .map((value) => [(value - low) / (high - low), tickLabel(value, step)]);
}

export function strokeLine(pen, points, colour, width = 1, dash = "solid") {
  pen.beginPath();
  let drawing = false;
  for (const point of points) {  // A missing point leaves a gap.
    if (point) pen[drawing ? "lineTo" : "moveTo"](...point);
    drawing = Boolean(point);
  }
  Object.assign(pen, {strokeStyle: colour, lineWidth: width, lineJoin: "round"});
  pen.setLineDash(DASHES[dash]);
  pen.stroke();
}

// Clears the canvas and draws its ticks, each a [share of the axis, label].
// `x` and `y` then turn a share of either axis into pixels.
export function drawAxes(canvas, [top, right, bottom, left], ticks) {
  const {pen, width, height} = blank(canvas);
  const colours = themeColours();
  const x = (share) => left + share * (width - left - right);
  const y = (share) => height - bottom - share * (height - top - bottom);
  const style = {size: 11, colour: colours.muted};
  for (const [share, label] of ticks.left) {
    strokeLine(pen, [[x(0), y(share)], [x(1), y(share)]], colours.empty);
    write(pen, label, left - 8, y(share), {...style, align: "right"});
  }
  for (const [share, label] of ticks.right ?? []) write(pen, label, x(1) + 8, y(share), style);
  for (const [share, label] of ticks.bottom) write(pen, label, x(share), y(0) + 14, {...style, align: "center"});
  return {pen, x, y, colours};
}
