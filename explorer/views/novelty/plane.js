// One detector over the points: its landscape, its boundary, its insides and the probe.
import {drawAxes, roundTicks, strokeLine} from "explorer/kit/js/axes.js";
import {write} from "explorer/kit/js/canvas.js";
import {diamond} from "explorer/kit/js/marks.js";
import {nameAxes, roomFor} from "explorer/views/novelty/charts.js";
import {clipTo, drawShapes, pixelsOf} from "explorer/views/novelty/shapes.js";

const PLANE_MARGINS = {top: 4, right: 6, bottom: 34};
const [landImages, grounds] = [new WeakMap(), new WeakMap()];

const channelsOf = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

// Blue where all is normal, amber where it is novel, and palest at the threshold.
function landImage(land, colours) {
  if (landImages.get(land)?.colours === colours) return landImages.get(land).image;
  const [blue, amber] = [colours.blue, colours.amber].map(channelsOf);
  const [levels, {side}] = [atob(land.levels), land];
  const strength = channelsOf(colours.card)[0] < 128 ? 320 : 255;  // A dark page needs more.
  const pixels = new ImageData(side, side);
  for (let i = 0; i < levels.length; i++) {
    const level = levels.charCodeAt(i) / 127.5 - 1;
    const at = 4 * (side * (side - 1 - Math.floor(i / side)) + i % side);
    pixels.data.set(level > 0 ? amber : blue, at);
    pixels.data[at + 3] = strength * (level > 0 ? 0.07 + 0.45 * level : 0.12 - 0.3 * level);
  }
  const image = new OffscreenCanvas(side, side);
  image.getContext("2d").putImageData(pixels, 0, 0);
  landImages.set(land, {colours, image});
  return image;
}

function drawDots(pen, places, radius, colour, alpha) {
  pen.beginPath();
  for (const [x, y] of places) {
    pen.moveTo(x + radius, y);
    pen.arc(x, y, radius, 0, 2 * Math.PI);
  }
  Object.assign(pen, {fillStyle: colour, globalAlpha: alpha});
  pen.fill();
  pen.globalAlpha = 1;
}

function drawRing(pen, [x, y], radius, colour, width) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(pen, {strokeStyle: colour, lineWidth: width});
  pen.stroke();
}

function drawProbe(pen, [x, y], colours) {
  const ticks = [[1, 0], [-1, 0], [0, 1], [0, -1]].flatMap(([dx, dy]) => [[x + 4 * dx, y + 4 * dy], [x + 13 * dx, y + 13 * dy], null]);
  for (const [colour, width] of [[colours.card, 5], [colours.ink, 2]]) {
    strokeLine(pen, ticks, colour, width);
    drawRing(pen, [x, y], 8, colour, width);
  }
}

// All that stays as it is while the probe moves.
function drawGround(axes, side, {scene, land, inside, sketch}) {
  const {pen, x, y, colours} = axes;
  if (land) {
    const half = side / (land.side - 1) / 2;
    pen.drawImage(landImage(land, colours), x(0) - half, y(1) - half, side + 2 * half, side + 2 * half);
  }
  const points = pixelsOf(scene.points, axes);
  const [radius, own] = [Math.min(2.2, Math.max(1.2, side / 210)), points.length - scene.outliers];
  const isSeen = (i) => inside?.seen?.[i] !== "0";
  drawDots(pen, points.filter((_, i) => i < own && !isSeen(i)), radius, colours.ink, 0.16);
  drawDots(pen, [...points.filter((_, i) => i < own && isSeen(i)), ...pixelsOf(sketch, axes)], radius, colours.ink, 0.62);
  points.slice(own).forEach((place, i) => diamond(pen, ...place, radius + 2.2, isSeen(own + i) ? colours.red : colours.faint));
  const crosses = pixelsOf(scene.tests, axes).flatMap(([a, b]) => [[a - 3, b - 3], [a + 3, b + 3], null, [a - 3, b + 3], [a + 3, b - 3], null]);
  strokeLine(pen, crosses, colours.purple, 1.3);
  drawShapes(pen, inside?.shapes ?? [], axes);
  land?.boundary.forEach((line) => strokeLine(pen, pixelsOf(line, axes), colours.ink, 1.5));
  if (points[inside?.latest]) drawRing(pen, points[inside.latest], 6, colours.red, 2.5);
}

// Returns the axes. `probe` and `sketch`, the points just drawn by hand, are shares of the picture.
export function drawPlane(canvas, {scene, land, inside, met, probe, sketch}) {
  const {top, right, bottom} = PLANE_MARGINS;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const [across, up] = [0, 1].map((i) => roundTicks([scene.low[i], scene.low[i] + scene.span[i]], Math.max(5, Math.min(width, height) / 80)));
  const left = roomFor(up);
  const side = Math.max(10, Math.min(width - left - right, height - top - bottom));
  const axes = drawAxes(canvas, [top, width - left - side, height - top - side, left], {left: [], bottom: across});
  const {pen, x, y, colours} = axes;
  nameAxes(axes, ...scene.axes, 27);
  for (const [share, label] of up) write(pen, label, left - 5, y(share), {size: 11, colour: colours.muted, align: "right"});
  pen.save();
  clipTo(pen, axes);
  const basis = [scene, land, inside, sketch, colours, canvas.width, canvas.height];
  const kept = grounds.get(canvas);
  if (kept?.basis.every((each, i) => each === basis[i])) {
    pen.save();
    pen.resetTransform();
    pen.clearRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(kept.image, 0, 0);
    pen.restore();
  } else {
    drawGround(axes, side, {scene, land, inside, sketch});
    const image = Object.assign(kept?.image ?? new OffscreenCanvas(1, 1), {width: canvas.width, height: canvas.height});
    image.getContext("2d").drawImage(canvas, 0, 0);
    grounds.set(canvas, {basis, image});
  }
  drawShapes(pen, met?.shapes ?? [], axes, "red");
  drawProbe(pen, [x(probe[0]), y(probe[1])], colours);
  pen.restore();
  Object.assign(pen, {strokeStyle: colours.line, lineWidth: 1});
  pen.strokeRect(x(0), y(1), side, side);
  return axes;
}
