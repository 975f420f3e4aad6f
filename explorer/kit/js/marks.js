// The marks that a cell can carry, in the order they are drawn. Each has a shape of its own,
// so that none depends on colour. `draw` gets the cell's centre and half its side.

/**
 * @typedef {CanvasRenderingContext2D} Pen
 * @typedef {import("explorer/kit/js/canvas.js").Colours} Colours
 * @typedef {(pen: Pen, x: number, y: number, r: number, colour: string) => void} Shape
 * @typedef {object} CellMark
 * @property {string} label
 * @property {keyof Colours} [colour] How it shows on the overview of all columns, if it does.
 * @property {(pen: Pen, x: number, y: number, r: number, c: Colours, alone?: boolean) => void} draw
 */

/** @type {(pen: Pen, colour: string, width: number, ...lines: number[][][]) => void} */
function stroke(pen, colour, width, ...lines) {
  pen.beginPath();
  for (const line of lines) {
    line.forEach(([x, y], i) => pen[i ? "lineTo" : "moveTo"](x, y));
  }
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.lineCap = pen.lineJoin = "round";
  pen.stroke();
}

/** @type {(pen: Pen, colour: string, corners: number[][]) => void} */
function fill(pen, colour, corners) {
  pen.beginPath();
  for (const [x, y] of corners) pen.lineTo(x, y);
  pen.closePath();
  pen.fillStyle = colour;
  pen.fill();
}

/** @type {Shape} */
export function square(pen, x, y, r, colour) {
  pen.fillStyle = colour;
  pen.fillRect(x - r, y - r, 2 * r, 2 * r);
}

/** @type {Shape} */
export function disc(pen, x, y, r, colour) {
  pen.beginPath();
  pen.arc(x, y, Math.max(r, 0.5), 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
}

/** @type {Shape} */
export function diamond(pen, x, y, r, colour) {
  fill(pen, colour, [
    [x, y - r],
    [x + r, y],
    [x, y + r],
    [x - r, y],
  ]);
}

/** @type {(pen: Pen, x: number, y: number, r: number, colours: Colours, colour: string, ...lines: number[][][]) => void} */
function sign(pen, x, y, r, colours, colour, ...lines) {
  disc(pen, x, y, 0.9 * r, colour);
  const placed = lines.map((line) => line.map(([dx, dy]) => [x + (dx * r) / 2, y + (dy * r) / 2]));
  stroke(pen, colours.card, Math.max(1.2, r / 4), ...placed);
}

/** @type {Record<string, CellMark>} */
export const MARKS = {
  before: {
    label: "was active",
    colour: "faint",
    draw: (pen, x, y, r, c) => square(pen, x, y, 0.6 * r, c.faint),
  },
  right: {
    label: "active, as predicted",
    colour: "ink",
    draw(pen, x, y, r, c) {
      square(pen, x, y, r, c.ink);
      stroke(pen, c.card, Math.max(1, r / 4), [
        [x - r / 2, y],
        [x - r / 8, y + r / 2.4],
        [x + r / 2, y - r / 2.4],
      ]);
    },
  },
  burst: {
    label: "active, bursting",
    colour: "amber",
    draw: (pen, x, y, r, c) => square(pen, x, y, r, c.amber),
  },
  dead: {
    label: "dead",
    draw(pen, x, y, r, c) {
      square(pen, x, y, r, c.card); // Over the burst of its column, in which it takes no part.
      stroke(pen, c.muted, Math.max(1, r / 6), [
        [x - 0.6 * r, y + 0.6 * r],
        [x + 0.6 * r, y - 0.6 * r],
      ]);
    },
  },
  winner: {
    label: "burst's winner",
    colour: "amber",
    draw(pen, x, y, r, c) {
      square(pen, x, y, r, c.amber);
      fill(pen, c.brown, [
        [x, y - 0.8 * r],
        [x + 0.85 * r, y + 0.7 * r],
        [x - 0.85 * r, y + 0.7 * r],
      ]);
    },
  },
  predictive: {
    label: "predictive",
    colour: "blue",
    draw: (pen, x, y, r, c) => disc(pen, x, y, 0.85 * r, c.blue),
  },
  both: {
    label: "active and predictive",
    colour: "blue",
    draw(pen, x, y, r, c, alone) {
      if (alone) square(pen, x, y, r, c.ink);
      disc(pen, x, y, 0.85 * r, c.card);
      disc(pen, x, y, 0.6 * r, c.blue);
    },
  },
  disputedOn: {
    label: "predictive, but not under >",
    colour: "purple",
    draw: (pen, x, y, r, c) => diamond(pen, x, y, 1.05 * r, c.purple),
  },
  disputedOff: {
    label: "predictive only under ≥",
    colour: "purple",
    draw(pen, x, y, r, c) {
      diamond(pen, x, y, 1.05 * r, c.purple);
      diamond(pen, x, y, 0.58 * r, c.card);
    },
  },
  wrong: {
    label: "wrongly predicted",
    colour: "red",
    draw(pen, x, y, r, c) {
      const d = 0.65 * r;
      stroke(
        pen,
        c.red,
        Math.max(1.5, r / 3),
        [
          [x - d, y - d],
          [x + d, y + d],
        ],
        [
          [x - d, y + d],
          [x + d, y - d],
        ],
      );
    },
  },
  learned: {
    label: "reinforced or grew",
    colour: "green",
    draw: (pen, x, y, r, c) =>
      sign(
        pen,
        x,
        y,
        r,
        c,
        c.green,
        [
          [-1, 0],
          [1, 0],
        ],
        [
          [0, -1],
          [0, 1],
        ],
      ),
  },
  punished: {
    label: "punished",
    colour: "red",
    draw: (pen, x, y, r, c) =>
      sign(pen, x, y, r, c, c.red, [
        [-1, 0],
        [1, 0],
      ]),
  },
  source: {
    label: "source of the segment",
    colour: "green",
    draw(pen, x, y, r, c) {
      pen.strokeStyle = c.green;
      pen.lineWidth = Math.max(1.5, r / 3.5);
      pen.strokeRect(x - r, y - r, 2 * r, 2 * r);
    },
  },
};
