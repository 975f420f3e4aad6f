// The Patterns bench: a grid to draw on, what is stored, and a row for each detector.
import {pointerOn, themeColours} from "explorer/kit/js/canvas.js";
import {button, element, whenChanged} from "explorer/kit/js/dom.js";
import {createCharts, drawCells} from "explorer/views/novelty/charts.js";
import {createCanvas, createReading, explained, keyedList, labelled} from "explorer/views/novelty/pieces.js";

const PAD_MOVES = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};

const bitsOf = (hex, [rows, columns]) => Array.from({length: rows * columns}, (_, i) => parseInt(hex[i >> 2], 16) >> (3 - i % 4) & 1);
const hexOf = (bits) => Array.from({length: 2 * Math.ceil(bits.length / 8)}, (_, digit) =>
  [8, 4, 2, 1].reduce((sum, worth, i) => sum + worth * (bits[4 * digit + i] ?? 0), 0).toString(16)).join("");

function createPad(send) {
  let [bits, columns, ink, at] = [[], 1, 1, 0];
  const cellSide = () => Math.min(canvas.clientWidth / columns, canvas.clientHeight * columns / bits.length);
  const {canvas, room, redraw, remove} = createCanvas(() => {
    drawCells(canvas, {columns, values: bits});
    if (!canvas.matches(":focus-visible")) return;
    const [pen, side] = [canvas.getContext("2d"), cellSide()];
    Object.assign(pen, {strokeStyle: themeColours().amber, lineWidth: 3});
    pen.strokeRect(side * (at % columns) + 1, side * Math.floor(at / columns) + 1, side - 3, side - 3);
  });
  const cellAt = (event) => {
    const [column, row] = pointerOn(canvas, event).map((distance) => Math.floor(distance / cellSide()));
    return column >= 0 && column < columns ? row * columns + column : -1;
  };
  const put = (cell) => {
    if (bits[cell] !== 1 - ink) return;
    bits[cell] = ink;
    send("input", hexOf(bits));
    redraw();
  };
  Object.assign(canvas, {
    tabIndex: 0,
    onfocus: redraw,
    onblur: redraw,
    onmousedown: (event) => event.preventDefault(),
    onpointerdown(event) {
      canvas.setPointerCapture(event.pointerId);
      ink = 1 - (bits[cellAt(event)] ?? 0);
      put(cellAt(event));
    },
    onpointermove: (event) => canvas.hasPointerCapture(event.pointerId) && put(cellAt(event)),
    onkeydown(event) {
      if (event.key === "Enter") {
        ink = 1 - bits[at];
        put(at);
      } else if (PAD_MOVES[event.key]) {
        event.preventDefault();
        at = (at + PAD_MOVES[event.key][0] + columns * PAD_MOVES[event.key][1] + bits.length) % bits.length;
        redraw();
      }
    },
  });
  canvas.dataset.arrows = "";
  room.classList.add("pad");
  return {
    room,
    remove,
    clear: () => send("input", hexOf(bits.map(() => 0))),
    show({input, shape}) {
      [bits, columns] = [bitsOf(input, shape), shape[1]];
      at %= bits.length;
      canvas.ariaLabel = `The input, with ${bits.filter(Boolean).length} of ${bits.length} pixels on. Arrow keys move, and Enter flips one.`;
      redraw();
    },
  };
}

function createThumbnails(name, send) {
  const root = element("div", "thumbnails");
  const arrange = keyedList(root, (place) => {
    let [hex, shape] = [];
    const {canvas, redraw, remove} = createCanvas(() => drawCells(canvas, {columns: shape[1], values: bitsOf(hex, shape)}));
    canvas.ariaHidden = "true";
    const pick = explained(labelled(button(canvas, () => send("input", hex)), `${name} ${place + 1}`), name, "Makes this the input.");
    const show = (...pattern) => {
      [hex, shape] = pattern;
      redraw();
    };
    return {root: pick, remove, show};
  });
  const show = whenChanged(([patterns, shape]) => arrange(patterns.map((_, i) => i)).forEach((item, i) => item.show(patterns[i], shape)));
  return {root, show, remove: () => arrange([])};
}

function createPatternRow(key, send) {
  const [reading, charts] = [createReading(key, send), createCharts()];
  const root = element("div", "card lane", element("div", "caption", reading.head, reading.body), charts.root);
  return {
    root,
    remove: charts.remove,
    show(parts) {
      reading.show(parts, root);
      charts.show(parts[`inside:${key}`]?.charts);
    },
  };
}

export function createPatterns(send, isCaughtUp) {
  const [pad, stored, novel] = [createPad(send), createThumbnails("Stored pattern", send), createThumbnails("Novel pattern", send)];
  const [storedTitle, novelTitle, rows] = [element("b"), element("b", "", "Never stored"), element("div", "lanes recalls")];
  const arrange = keyedList(rows, (key) => createPatternRow(key, send));
  const forget = explained(button("Forget mine", () => send("own")), "Forget mine", "Removes the patterns that you stored.");
  const easel = element("div", "card easel", element("b", "", "Input: draw on it"), pad.room, storedTitle, stored.root, novelTitle, novel.root);
  let shown;
  return {
    root: element("div", "bench across", easel, rows),
    tools: element("div", "tools", forget,
      explained(button("Clear", pad.clear), "Clear", "Switches every pixel of the input off."),
      explained(button("Store", () => send("store")), "Store", "Adds the input to the patterns that count as normal.")),
    account: ({view}) => `${view.step.toLocaleString("en")} of ${view.end.toLocaleString("en")} patterns stored.`,
    remove: () => [pad.remove, stored.remove, novel.remove, () => arrange([])].forEach((undo) => undo()),
    show(parts) {
      const {scene} = parts;
      if (!shown || isCaughtUp()) pad.show(shown = scene);
      storedTitle.textContent = scene.count > scene.stored.length ? `Stored: the latest ${scene.stored.length}` : "Stored";
      [storedTitle.hidden, novelTitle.hidden, forget.hidden] = [!scene.count, !scene.novel.length, !scene.own];
      stored.show([scene.stored, scene.shape]);
      novel.show([scene.novel, scene.shape]);
      arrange(parts.view.shown).forEach((row) => row.show(parts));
    },
  };
}
