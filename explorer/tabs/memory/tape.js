// The symbols that came, each over its anomaly score; those to come; and the model's ranking.
import {blank, FONT, themeColours, write} from "explorer/kit/js/canvas.js";

const LABELS_WIDTH = 66;
const BOUNDARY_WIDTH = 8;

// Returns the current symbol. It always has a place: those to come get at most half of the rest.
export function drawTape(canvas, {step, tape}) {
  const {pen, width} = blank(canvas);
  const colours = themeColours();
  write(pen, `Step ${step.toLocaleString("en")}`, 0, 19, {
    bold: true,
    size: step < 1e5 ? 12 : 10,
    fit: LABELS_WIDTH,
  });
  write(pen, "surprise", 0, 40, {colour: colours.muted});

  pen.font = `700 16px ${FONT}`;
  const widths = tape.map(([symbol]) =>
    Math.min(76, Math.max(24, pen.measureText(symbol).width + 10)),
  );
  const roomFor = (i) => widths[i] + 1 + (tape[i][1] ? BOUNDARY_WIDTH : 0);
  const current = tape.findLastIndex(([, , score]) => score !== null);
  let [last, spare] = [current, (width - LABELS_WIDTH - (widths[current] ?? 0)) / 2];
  for (; last + 1 < tape.length && roomFor(last + 1) <= spare; last++) spare -= roomFor(last + 1);

  let [right, drawn] = [width, ""];
  for (let i = last; i >= 0 && right - widths[i] >= LABELS_WIDTH; right -= roomFor(i--)) {
    const [[symbol, boundary, score], across] = [tape[i], widths[i]];
    const left = right - across;
    if (i === current) {
      drawn = symbol;
      pen.fillStyle = colours.ink;
      pen.beginPath();
      pen.roundRect(left, 4, across, 28, 5);
      pen.fill();
    }
    const colour = i === current ? colours.card : score === null ? colours.faint : colours.ink;
    write(pen, symbol, left + across / 2, 19, {
      size: 16,
      bold: true,
      colour,
      align: "center",
      fit: across - 4,
    });
    if (score !== null) drawShare(pen, left + 1, across - 2, score, colours.amber, colours);
    pen.fillStyle = colours.faint;
    if (boundary) pen.fillRect(left - 5, 6, 1, 39);
  }
  return drawn;
}

export function drawRanking(canvas, {expected, predicted}) {
  const {pen, width} = blank(canvas);
  if (predicted === null) return;
  const colours = themeColours();
  const share = predicted && predicted < 0.005 ? "under 1" : Math.round(100 * predicted);
  const heading = write(pen, "Expected next", 0, 9, {bold: true}) + 8;
  const about = `${share}% of columns${width < 240 ? "" : " predicted"}`;
  write(pen, about, heading, 9, {
    colour: colours.muted,
    fit: width - heading,
  });
  if (!expected.length) write(pen, "nothing", 0, 32, {size: 14, colour: colours.muted});
  const across = Math.min(110, width / expected.length);
  expected.forEach(([symbol, part], i) => {
    const [x, room] = [i * across, across - 8];
    const name = write(pen, symbol, x, 27, {size: 15, bold: true, fit: Math.max(14, room - 28)});
    if (room > 42)
      write(pen, `${Math.round(100 * part)}%`, x + name + 3, 28, {size: 11, colour: colours.muted});
    drawShare(pen, x, room, part, colours.blue, colours);
  });
}

function drawShare(pen, left, width, share, colour, colours) {
  pen.fillStyle = colours.empty;
  pen.fillRect(left, 36, width, 9);
  pen.fillStyle = colour;
  pen.fillRect(left, 36, share * width, 9);
}
