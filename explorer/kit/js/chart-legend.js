// The line above a plot: its title, and a key for each labelled mark.
import {blank, themeColours} from "explorer/kit/js/canvas.js";
import {formatValue} from "explorer/kit/js/chart-axes.js";
import {DASHES, drawMarkers, gradientOf} from "explorer/kit/js/chart-marks.js";
import {element} from "explorer/kit/js/dom.js";

/** @import {Mark, Plot} from "explorer/kit/js/chart-types.d.ts" */

const [WIDTH, HEIGHT] = [22, 12];
const DRAWN_FIELDS = [
  "kind",
  "label",
  "colour",
  "opacity",
  "dash",
  "width",
  "marker",
  "hollow",
  "horizontal",
  "limits",
  "colours",
];

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Mark} mark
 */
function drawSwatch(canvas, mark) {
  const [{pen}, colours] = [blank(canvas, WIDTH, HEIGHT), themeColours()];
  pen.fillStyle = pen.strokeStyle = colours[mark.colour];
  pen.globalAlpha = Math.max(0.3, mark.opacity);
  if (mark.kind === "Line" || mark.kind === "Rule") {
    const upright = mark.kind === "Rule" && !mark.horizontal;
    pen.beginPath();
    pen.moveTo(upright ? WIDTH - 6 : 0, upright ? 0 : HEIGHT / 2);
    pen.lineTo(upright ? WIDTH - 6 : WIDTH, upright ? HEIGHT : HEIGHT / 2);
    pen.lineWidth = Math.max(2, mark.width);
    pen.setLineDash(DASHES[mark.dash]);
    pen.stroke();
  } else if (mark.kind === "Points") {
    drawMarkers(pen, colours, {...mark, size: 8}, [WIDTH - 7], [HEIGHT / 2]);
  } else if (mark.kind === "HeatMap") {
    const gradient = gradientOf(mark.colours, colours);
    for (let x = 0; x < WIDTH; x += 2) {
      pen.fillStyle = `rgb(${gradient[Math.round((255 * x) / (WIDTH - 2))]})`;
      pen.fillRect(x, 1, 2, HEIGHT - 2);
    }
  } else pen.fillRect(WIDTH - 14, 1, 14, HEIGHT - 2);
}

/** @param {Mark} mark */
function createKey(mark) {
  const [swatch, reading] = [element("canvas"), element("b")];
  swatch.ariaHidden = "true";
  swatch.style.cssText = `width: ${WIDTH}px; height: ${HEIGHT}px; margin: 0 4px -2px 0`;
  const [low, high] = mark.kind === "HeatMap" ? mark.limits.map((limit) => formatValue(limit)) : [];
  const parts = low ? [`${mark.label}: ${low} `, swatch, high] : [swatch, mark.label];
  return {
    root: element("span", "", ...parts, " ", reading),
    reading,
    draw: () => drawSwatch(swatch, mark),
  };
}

export function createLegend() {
  const root = element("div", "chart-legend");
  /** @type {ReturnType<typeof createKey>[]} */
  let keys = [];
  let shown = "";
  const draw = () => {
    for (const key of keys) key.draw();
  };
  return {
    root,
    draw,
    /** @param {Plot} plot */
    show({title, marks}) {
      const firsts = marks.filter(
        ({label}, i) => label && i === marks.findIndex((other) => other.label === label),
      );
      const content = JSON.stringify([title, firsts], DRAWN_FIELDS);
      if (content !== shown) {
        [shown, keys] = [content, firsts.map(createKey)];
        root.replaceChildren(
          ...(title ? [element("b", "", title)] : []),
          ...keys.map((key) => key.root),
        );
        draw();
      }
      keys.forEach(({reading}, i) => {
        if (reading.textContent !== firsts[i].reading) reading.textContent = firsts[i].reading;
      });
    },
  };
}
