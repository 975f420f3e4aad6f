// A chart's scales, its ticks, and the axes drawn from them.
import {textWidth, write} from "explorer/kit/js/canvas.js";

/** @import {Area, Axis, Range, Scale} from "explorer/kit/js/chart-types.d.ts" */
/** @typedef {[value: number, text: string]} Tick */

const TICK_SIZE = 11;
export const LABEL_ROOM = 16; // Pixels across an axis's name.
const FARTHEST = 1e5; // A canvas drops a line whose far end is astronomically far away.

const plain = new Intl.NumberFormat("en", {maximumSignificantDigits: 12}).format;
const compact = new Intl.NumberFormat("en", {notation: "compact", maximumSignificantDigits: 4})
  .format;
const rounded = new Intl.NumberFormat("en", {maximumSignificantDigits: 4}).format;

/**
 * @param {Axis} axis
 * @param {number} start The pixel of the range's first value.
 * @param {number} end
 * @returns {Scale}
 */
export function scaleOf({range, log}, start, end) {
  const [low, high] = log ? range.map(Math.log10) : range;
  const slope = (end - start) / (high - low);
  /** @param {number} value */
  const scale = (value) => {
    const pixel = start + ((log ? Math.log10(value) : value) - low) * slope;
    return Math.max(-FARTHEST, Math.min(FARTHEST, pixel));
  };
  /** @param {number} pixel */
  scale.invert = (pixel) => {
    const value = low + (pixel - start) / slope;
    return log ? 10 ** value : value;
  };
  return scale;
}

/**
 * A value as a reading gives it.
 * @param {number} value
 * @param {Axis} [axis]
 * @returns {string}
 */
export function formatValue(value, axis) {
  const named = axis?.ticks?.find(([at]) => at === value);
  if (named) return named[1];
  if (axis?.format === "percent") return `${formatValue(100 * value)}%`;
  const size = Math.abs(value);
  if (size >= 1e12 || (size && size < 1e-5)) return signed(value.toExponential(2));
  return signed(size >= 1000 ? plain(Math.round(value)) : rounded(value));
}

/** @param {string} text */
const signed = (text) => text.replace(/^-0$/, "0").replace(/^-/, "−");

/**
 * @param {number} value
 * @param {number} step To the next tick.
 * @param {Axis} axis
 */
function tickText(value, step, {format}) {
  if (format === "percent") return `${signed(plain(100 * value))}%`;
  const size = Math.abs(value);
  const digits = Math.max(0, Math.floor(Math.log10(size / step))); // Enough to tell neighbours apart.
  if (size >= 1e12 || (size && size < 1e-4))
    return signed(value.toExponential(Math.min(15, digits + 1)));
  return signed(step >= 1e5 && digits < 3 ? compact(value) : plain(value));
}

/**
 * At most about `count` ticks.
 * @param {Axis} axis
 * @param {number} count
 * @returns {Tick[]}
 */
export function ticksOf(axis, count) {
  const [low, high] = axis.range.toSorted((a, b) => a - b);
  if (!axis.visible) return [];
  if (axis.ticks) return axis.ticks.filter(([value]) => low <= value && value <= high);
  if (axis.log && high / low >= 20) {
    const {values} = roundValues(Math.log10(low), Math.log10(high), count, true);
    return values.map((power) => [10 ** power, tickText(10 ** power, 10 ** power, axis)]);
  }
  const spaced = [count, 2 * count].map((each) =>
    roundValues(low, high, each, axis.format === "integer"),
  );
  const {values, step} = spaced[spaced[0].values.length < 2 ? 1 : 0]; // One tick gives no scale.
  return values.map((value) => [value, tickText(value, step, axis)]);
}

/**
 * @param {number} low
 * @param {number} high
 * @param {number} count
 * @param {boolean} whole
 */
function roundValues(low, high, count, whole) {
  const rough = Math.max((high - low) / count, whole ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= 0.999 * rough) ?? 10);
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.min(50, Math.floor(high / step + 1e-9) - first + 1);
  return {step, values: Array.from({length}, (_, i) => (first + i) * step)};
}

/**
 * The margin that a y axis needs for its ticks and its name.
 * @param {CanvasRenderingContext2D} pen
 * @param {Axis} axis
 * @param {Tick[]} ticks
 */
export function marginFor(pen, axis, ticks) {
  if (!axis.visible) return 0;
  const widest = Math.max(0, ...ticks.map(([, text]) => textWidth(pen, text, TICK_SIZE)));
  // In steps, so that a live chart does not shift with every new label.
  return 8 * Math.ceil(widest / 8) + 12 + (axis.label ? LABEL_ROOM : 0);
}

/**
 * @param {Area} area
 * @param {Axis} axis
 * @param {Tick[]} ticks
 * @param {"left" | "right"} side
 * @param {number} margin
 */
export function drawYAxis(area, axis, ticks, side, margin) {
  if (!axis.visible) return;
  const {pen, colours, left, right, top, bottom} = area;
  const [scale, edge, outwards] = side === "left" ? [area.y, left, -1] : [area.yRight, right, 1];
  const fit = margin - 8 - (axis.label ? LABEL_ROOM : 0);
  const style = {size: TICK_SIZE, colour: colours.muted};
  let last = Infinity;
  for (const [value, text] of ticks) {
    const y = scale(value);
    if (Math.abs(y - last) < TICK_SIZE) continue;
    last = y;
    pen.fillStyle = colours.empty;
    if (side === "left" && !axis.ticks) pen.fillRect(left, y - 0.5, right - left, 1);
    write(pen, text, edge + 7 * outwards, y, {
      ...style,
      fit,
      align: side === "left" ? "right" : "left",
    });
  }
  if (!axis.label) return;
  pen.save();
  pen.translate(edge + outwards * (margin - LABEL_ROOM / 2), (top + bottom) / 2);
  pen.rotate(-Math.PI / 2);
  write(pen, axis.label, 0, 0, {...style, align: "center", fit: bottom - top + 12});
  pen.restore();
}

/**
 * @param {Area} area
 * @param {Axis} axis
 * @param {number} width Of the canvas.
 */
export function drawXAxis({pen, colours, left, right, bottom, x}, axis, width) {
  const style = {size: TICK_SIZE, colour: colours.muted, align: "center"};
  let free = -Infinity;
  const ticks = ticksOf(axis, Math.max(3, (right - left) / 75));
  for (const [value, text] of ticks.toSorted(([a], [b]) => x(a) - x(b))) {
    const half = textWidth(pen, text, TICK_SIZE) / 2;
    const middle = Math.max(half, Math.min(width - half, x(value)));
    if (middle - half < free) continue;
    free = middle + half + 6;
    pen.fillStyle = colours.faint;
    pen.fillRect(x(value) - 0.5, bottom, 1, 4);
    write(pen, text, middle, bottom + 13, style);
  }
  if (axis.label)
    write(pen, axis.label, (left + right) / 2, bottom + 28, {...style, fit: right - left + 20});
}
