// Draws the shapes of drawing.py. Their places are shares of the picture, in flat lists.
import {strokeLine} from "explorer/kit/js/axes.js";
import {disc} from "explorer/kit/js/marks.js";
import {keyOf} from "explorer/views/novelty/pieces.js";

export const GROUP_COLOURS = ["blue", "amber", "green", "purple", "red", "muted"];
const SHAPE_COLOURS = ["green", "purple", "blue", "muted"];
const SHAPE_SIGNS = {points: "○", graph: "●", segments: "╱", paths: "—", boxes: "□", ellipses: "◯", band: "■"};

export function pixelsOf(list, {x, y}) {
  return Array.from({length: list.length / 2}, (_, i) =>
    list[2 * i] === null || list[2 * i + 1] === null ? null : [x(list[2 * i]), y(list[2 * i + 1])]);
}

const pairsOf = ({first, second}, axes) => {
  const seconds = pixelsOf(second, axes);
  return pixelsOf(first, axes).map((place, i) => place && seconds[i] && [place, seconds[i]]);
};

// Many overlapping outlines are drawn fainter, or they would hide all else.
function outline(pen, colour, count, trace) {
  pen.beginPath();
  trace();
  Object.assign(pen, {strokeStyle: colour, lineWidth: count > 40 ? 0.8 : count > 3 ? 1.4 : 2, globalAlpha: count > 150 ? 0.3 : count > 40 ? 0.65 : 1});
  pen.stroke();
}

function drawNodes(pen, places, shades, colour, colours, radius) {
  places.forEach((place, i) => {
    if (!place) return;
    pen.globalAlpha = 1;
    disc(pen, ...place, radius + 1.1, colour);
    disc(pen, ...place, radius, colours.card);
    pen.globalAlpha = shades?.[i] ?? 1;
    disc(pen, ...place, radius + 0.2, colour);
  });
}

const SHAPE_PAINTERS = {
  points(pen, {places, shades, groups}, axes, colour) {
    const pixels = pixelsOf(places, axes);
    pixels.forEach((place, i) => {
      if (!place) return;
      pen.globalAlpha = 0.3 + 0.7 * (shades?.[i] ?? 1);
      if (groups) return disc(pen, ...place, 2.4, axes.colours[GROUP_COLOURS.at(groups[i] % GROUP_COLOURS.length)]);
      pen.beginPath();
      pen.arc(...place, pixels.length > 150 ? 1.6 : Math.min(4.5, (axes.x(1) - axes.x(0)) / 80), 0, 2 * Math.PI);
      Object.assign(pen, {strokeStyle: colour, lineWidth: pixels.length > 150 ? 1 : 1.8});
      pen.stroke();
    });
  },
  graph(pen, {places, edges, shades}, axes, colour) {
    const [pixels, radius] = [pixelsOf(places, axes), Math.min(3.4, Math.max(1.4, (axes.x(1) - axes.x(0)) / 140))];
    strokeLine(pen, edges.flatMap((node, i) => i % 2 ? [pixels[node], null] : [pixels[node]]), colour, radius / 2);
    drawNodes(pen, pixels, shades, colour, axes.colours, radius);
  },
  segments(pen, shape, axes, colour) {
    const pairs = pairsOf(shape, axes).filter(Boolean);
    pen.globalAlpha = pairs.length > 40 ? 0.55 : 1;
    strokeLine(pen, pairs.flatMap((pair) => [...pair, null]), colour, pairs.length > 40 ? 1 : 2);
  },
  paths(pen, {lines}, axes, colour) {
    lines.forEach((line) => strokeLine(pen, pixelsOf(line, axes), colour, lines.length > 3 || line.length > 600 ? 1.1 : 2));
  },
  boxes(pen, shape, axes, colour) {
    const pairs = pairsOf(shape, axes).filter(Boolean);
    outline(pen, colour, pairs.length, () => pairs.forEach(([[left, bottom], [right, top]]) =>
      pen.rect(left - 1, top - 1, right - left + 2, bottom - top + 2)));
  },
  ellipses(pen, {first, second, angles}, axes, colour) {
    const [centres, side] = [pixelsOf(first, axes), axes.x(1) - axes.x(0)];
    outline(pen, colour, centres.length, () => centres.forEach((centre, i) => {
      if (!centre) return;
      const [long, short] = [side * second[2 * i], side * second[2 * i + 1]];
      pen.moveTo(centre[0] + long * Math.cos(angles[i]), centre[1] - long * Math.sin(angles[i]));
      pen.ellipse(...centre, long, short, -angles[i], 0, 2 * Math.PI);
    }));
  },
  band(pen, shape, axes, colour) {
    const pairs = pairsOf(shape, axes).filter(Boolean);
    pen.beginPath();
    [...pairs.map(([lower]) => lower), ...pairs.map(([, upper]) => upper).reverse()].forEach((place) => pen.lineTo(...place));
    Object.assign(pen, {fillStyle: colour, globalAlpha: 0.22});
    pen.fill();
  },
};

// Each shape has a colour of its own, unless `only` one is asked for.
const shapeColour = (place, only) => only ?? SHAPE_COLOURS[place % SHAPE_COLOURS.length];

export function drawShapes(pen, shapes, axes, only) {
  shapes.forEach((shape, i) => {
    pen.save();
    pen.setLineDash([]);
    SHAPE_PAINTERS[shape.kind](pen, shape, axes, axes.colours[shapeColour(i, only)]);
    pen.restore();
  });
}

export const shapeKeys = (shapes, only) => shapes.map(({kind, label, groups}, i) =>
  groups ? ["●", GROUP_COLOURS[0], `${label}, a colour each`] : [SHAPE_SIGNS[kind], shapeColour(i, only), label]);

export const keysOf = (keys) => keys.map((key) => keyOf(...key));

export function clipTo(pen, {x, y}, right = 1) {
  pen.beginPath();
  pen.rect(x(0), y(1), x(right) - x(0), y(0) - y(1));
  pen.clip();
}
