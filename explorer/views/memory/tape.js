// The symbols that came, each over its anomaly score; those to come; and the model's ranking.
import {FONT, blank, themeColours, write} from "explorer/kit/js/canvas.js";

const LABELS_WIDTH = 66;
const RANKING_WIDTH = 270;

function drawSymbols(pen, tape, right, colours) {
  const current = tape.findLastIndex(([, , score]) => score !== null);
  for (let i = tape.length - 1; i >= 0; i--) {
    const [symbol, boundary, score] = tape[i];
    pen.font = `700 16px ${FONT}`;
    const across = Math.min(76, Math.max(24, pen.measureText(symbol).width + 10));
    const left = right - across;
    if (left < LABELS_WIDTH) return;
    if (i === current) {
      pen.fillStyle = colours.ink;
      pen.beginPath();
      pen.roundRect(left, 4, across, 28, 5);
      pen.fill();
    }
    const colour = i === current ? colours.card : score === null ? colours.faint : colours.ink;
    write(pen, symbol, left + across / 2, 19, {size: 16, bold: true, colour, align: "center", fit: across - 4});
    if (score !== null) {
      pen.fillStyle = colours.empty;
      pen.fillRect(left + 1, 36, across - 2, 9);
      pen.fillStyle = colours.amber;
      pen.fillRect(left + 1, 36, score * (across - 2), 9);
    }
    pen.fillStyle = colours.faint;
    if (boundary) pen.fillRect(left - 5, 6, 1, 39);
    right = left - (boundary ? 9 : 1);
  }
}

function drawRanking(pen, {expected, predicted}, left, width, colours) {
  if (predicted === null) return;
  const share = predicted && predicted < 0.005 ? "under 1" : Math.round(100 * predicted);
  const heading = write(pen, "Expected next", left, 9, {bold: true});
  if (width === RANKING_WIDTH) write(pen, `${share}% of columns predicted`, left + heading + 8, 9, {colour: colours.muted});
  if (!expected.length) write(pen, "nothing", left, 32, {size: 14, colour: colours.muted});
  const across = Math.min(110, width / expected.length);
  expected.forEach(([symbol, part], i) => {
    const [x, room] = [left + i * across, across - 8];
    const name = write(pen, symbol, x, 27, {size: 15, bold: true, fit: Math.max(14, room - 28)});
    if (room > 42) write(pen, `${Math.round(100 * part)}%`, x + name + 3, 28, {size: 11, colour: colours.muted});
    pen.fillStyle = colours.empty;
    pen.fillRect(x, 36, room, 9);
    pen.fillStyle = colours.blue;
    pen.fillRect(x, 36, part * room, 9);
  });
}

export function drawTape(canvas, frame) {
  const {pen, width} = blank(canvas);
  const colours = themeColours();
  write(pen, `Step ${frame.step.toLocaleString("en")}`, 0, 19, {bold: true, size: frame.step < 1e5 ? 12 : 10});
  write(pen, "surprise", 0, 40, {colour: colours.muted});
  const ranking = Math.min(RANKING_WIDTH, 0.42 * width);
  drawSymbols(pen, frame.tape, width - ranking - 18, colours);
  drawRanking(pen, frame, width - ranking, ranking, colours);
}
