// Curves over the steps of a run, under a slider whose handle is a line across them.
import {compactNumber, drawAxes, strokeLine} from "explorer/kit/js/axes.js";
import {keepDrawn, write} from "explorer/kit/js/canvas.js";
import {element} from "explorer/kit/js/dom.js";

const CURVE_MARGINS = [36, 52, 26, 48];
const MOST_LABELS = 3;

function drawCurves(canvas, {steps, lines, top, span, edits}) {
  const parts = [5, 4, 3, 2].find((n) => /^[125]0*$/.test(span / n)) ?? 2;
  const shares = top % 2 ? [0, 1] : [0, 0.5, 1];
  const {pen, x, y, colours} = drawAxes(canvas, CURVE_MARGINS, {
    left: [[0, "0%"], [0.5, "50%"], [1, "100%"]],
    right: top && shares.map((share) => [share, compactNumber(share * top)]),
    bottom: Array.from({length: parts + 1}, (_, i) => [i / parts, (span * i / parts).toLocaleString("en")]),
  });
  write(pen, "step", 8, y(0) + 14, {size: 11, colour: colours.muted});
  const counted = lines.find((line) => line.is_count);
  if (counted) write(pen, counted.label.toLowerCase(), x(1) + 4, y(0.75), {size: 10, colour: colours.muted});
  for (const {heights, colour, dash} of lines) {
    const points = heights.map((height, i) => height >= 0 && [x(steps[i] / span), y(height / 1000)]);
    strokeLine(pen, points, colours[colour], 2, dash);
  }
  edits.forEach(([step, label], i) => {
    const [across, down] = [x(step / span), y(0.85 - 0.2 * (i % MOST_LABELS))];
    strokeLine(pen, [[across, y(0)], [across, y(1)]], colours.purple, 1, "dotted");
    if (i < edits.length - MOST_LABELS) return;
    const side = step < span / 2 ? 1 : -1;
    const style = {size: 11, colour: colours.purple, align: side > 0 ? "left" : "right", fit: (x(1) - x(0)) / 2};
    const width = write(pen, label, across + 4 * side, down, style);
    pen.fillStyle = colours.card;
    pen.fillRect(across + side, down - 8, side * (width + 6), 16);
    write(pen, label, across + 4 * side, down, style);
  });
}

function legendEntry({label, colour, dash, reading}) {
  const line = element("i", "", element("i"), element("i"), element("i"));
  line.style.cssText = `color: var(--${colour}); gap: ${dash === "solid" ? 0 : 2}px`;
  return element("span", "", line, `${label} `, element("b", "", reading));
}

export function createCurves(onSeek) {
  const [canvas, legend, cursor] = [element("canvas"), element("div", "readings"), element("div", "cursor")];
  const slider = Object.assign(element("input"), {type: "range", min: 0, value: 0, title: "Drag to go to any step"});
  slider.setAttribute("aria-label", "Timeline");
  const track = element("div", "track", cursor, slider);
  track.style.inset = CURVE_MARGINS.map((pixels) => `${pixels}px`).join(" ");
  let [content, dragging] = [null, false];

  const draw = () => content && drawCurves(canvas, content);
  const place = () => { cursor.style.left = `${100 * slider.value / slider.max}%`; };
  slider.oninput = () => {
    slider.value = Math.min(slider.valueAsNumber, content?.end ?? 0);
    place();
    onSeek(slider.valueAsNumber);
  };
  slider.onpointerdown = () => { dragging = true; };
  // After a drag, the arrow keys belong to the transport again.
  slider.onpointerup = slider.onpointercancel = () => {
    dragging = false;
    slider.blur();
  };
  return {
    root: element("div", "chart", canvas, legend, track),
    show(next) {
      if (!(content = next)) return;
      slider.max = content.span;
      if (!dragging) slider.value = content.step;
      place();
      draw();
      legend.replaceChildren(...content.lines.map(legendEntry), element("span", "note", content.note));
    },
    remove: keepDrawn(canvas, draw),
  };
}
