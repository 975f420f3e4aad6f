import {compactNumber, drawAxes, strokeLine} from "explorer/kit/js/axes.js";
import {keepDrawn} from "explorer/kit/js/canvas.js";
import {element} from "explorer/kit/js/dom.js";

// The axis is logarithmic, since new synapses can outnumber all others 30 to 1.
function drawHistogram(canvas, {weak, all, connected}) {
  const digits = String(Math.max(...all)).length;
  const height = (count) => Math.log10(2 * Math.max(count, 0.5)) / Math.log10(2 * 10 ** digits);
  const powers = [...Array(digits + 1).keys()].filter((n) => n % (1 + (digits >> 2)) === 0);
  const {pen, x, y, colours} = drawAxes(canvas, [36, 20, 26, 46], {
    left: powers.map((n) => [height(10 ** n), compactNumber(10 ** n)]),
    bottom: [0, 0.25, 0.5, 0.75, 1].map((permanence) => [permanence, `${permanence}`]),
  });
  const bin = 1 / (all.length - 1);
  for (const [counts, colour] of [[all, colours.ink], [weak, colours.faint]]) {
    pen.fillStyle = colour;
    counts.forEach((count, i) => pen.fillRect(x(i * bin), y(0), 0.85 * (x(bin) - x(0)), y(height(count)) - y(0)));
  }
  strokeLine(pen, [[x(connected), y(0)], [x(connected), y(1)]], colours.blue, 1.5, "dashed");
}

export function render({model}) {
  const [canvas, title] = [element("canvas"), element("div", "readings")];
  const draw = () => {
    const content = JSON.parse(model.content);
    title.textContent = content?.title ?? "";
    if (content) drawHistogram(canvas, content);
  };
  model.on("content", draw);
  model.on("remove", keepDrawn(canvas, draw));
  return element("div", "chart", canvas, title);
}
