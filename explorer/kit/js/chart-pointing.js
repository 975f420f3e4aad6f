// Finds the point of a plot that is under the pointer, and says what it is.
import {formatValue} from "explorer/kit/js/chart-axes.js";
import {numbers} from "explorer/kit/js/chart-marks.js";

/** @import {Area, Axis, Mark, Plot} from "explorer/kit/js/chart-types.d.ts" */
/** @typedef {{mark: Mark, index: number, x: number, y: number, distance: number}} Spot In pixels. */

const REACH = 24;
const FAVOUR = 4; // Pixels by which a mark that can be clicked beats one that cannot.

/**
 * @param {number} value
 * @param {number} a
 * @param {number} b
 */
const between = (value, a, b) => Math.min(a, b) - 0.5 <= value && value <= Math.max(a, b) + 0.5;

/**
 * @param {Float64Array} edges
 * @param {number} pixel
 */
const cellAt = (edges, pixel) => edges.findIndex((edge, i) => between(pixel, edge, edges[i + 1]));

/**
 * The nearest point of a mark. An area counts as just within reach, so that points on it win.
 * @param {Area} area
 * @param {Mark} mark
 * @param {number} x
 * @param {number} y
 * @returns {Spot | null}
 */
function spotOf(area, mark, x, y) {
  /** @param {number} index */
  const here = (index) => (index < 0 ? null : {mark, index, x, y, distance: REACH});
  if (mark.kind === "Boxes" && (mark.key || mark.tips.length || mark.opacity > 0.5)) {
    const [rights, bottoms, tops] = [mark.right, mark.bottom, mark.top].map(numbers);
    return here(
      numbers(mark.left).findIndex(
        (left, i) =>
          between(x, area.x(left), area.x(rights[i])) &&
          between(y, area.y(bottoms[i]), area.y(tops[i])),
      ),
    );
  }
  if (mark.kind === "HeatMap") {
    const column = cellAt(numbers(mark.x_edges).map(area.x), x);
    const row = cellAt(numbers(mark.y_edges).map(area.y), y);
    const index = row * (numbers(mark.x_edges).length - 1) + column;
    return column < 0 || row < 0 || Number.isNaN(numbers(mark.values)[index]) ? null : here(index);
  }
  if (mark.kind !== "Line" && mark.kind !== "Points") return null;
  const [xs, ys] = [
    numbers(mark.x).map(area.x),
    numbers(mark.y).map(mark.kind === "Line" && mark.right ? area.yRight : area.y),
  ];
  let [index, least] = [-1, REACH];
  for (let i = 0; i < xs.length; i++) {
    const distance = Math.hypot(xs[i] - x, ys[i] - y);
    if (distance < least) [index, least] = [i, distance];
  }
  return index < 0 ? null : {mark, index, x: xs[index], y: ys[index], distance: least};
}

/**
 * @param {Area} area
 * @param {Plot} plot
 * @param {[number, number]} pointer
 */
export function nearestSpot(area, {marks}, [x, y]) {
  /** @param {Spot} spot */
  const cost = ({distance, mark}) => distance - (mark.key ? FAVOUR : 0);
  const spots = marks.flatMap((mark) => spotOf(area, mark, x, y) ?? []);
  return spots.reverse().sort((a, b) => cost(a) - cost(b))[0] ?? null;
}

/**
 * @param {Spot} spot
 * @param {Plot} plot
 * @param {Axis} xAxis
 */
export function describeSpot({mark, index}, plot, xAxis) {
  if ("tips" in mark && mark.tips[index]) return mark.tips[index];
  const name = mark.label || plot.title || plot.y.label;
  /** @type {(value: string, at?: number) => string} */
  const say = (value, at) =>
    `${name ? `${name}: ` : ""}${value}${at === undefined ? "" : ` at ${formatValue(at, xAxis)}`}`;
  switch (mark.kind) {
    case "HeatMap":
      return say(formatValue(numbers(mark.values)[index]));
    case "Boxes":
      if (mark.horizontal) return say(formatValue(numbers(mark.right)[index], xAxis));
      return say(
        formatValue(numbers(mark.top)[index], plot.y),
        (numbers(mark.left)[index] + numbers(mark.right)[index]) / 2,
      );
    case "Line":
    case "Points": {
      const axis = (mark.kind === "Line" && mark.right && plot.right) || plot.y;
      return say(formatValue(numbers(mark.y)[index], axis), numbers(mark.x)[index]);
    }
    default:
      return name;
  }
}
