// The Leaderboard: a table that fills as the detectors finish, and their ROC curves.
import {drawAxes, strokeLine} from "explorer/kit/js/axes.js";
import {button, element, whenChanged} from "explorer/kit/js/dom.js";
import {nameAxes} from "explorer/views/novelty/charts.js";
import {createCanvas, explained} from "explorer/views/novelty/pieces.js";
import {keysOf, pixelsOf} from "explorer/views/novelty/shapes.js";

const PICKED = [["blue", "solid", "—"], ["amber", "solid", "—"], ["purple", "dashed", "╍"], ["green", "dashed", "╍"]];
const PERCENT_TICKS = [0, 0.25, 0.5, 0.75, 1].map((share) => [share, `${100 * share}%`]);

const durationOf = (seconds) => seconds < 1 ? `${Math.max(1, Math.round(1000 * seconds))} ms` : `${seconds.toFixed(1)} s`;

function drawRoc(canvas, {entries, shown, rate}) {
  const side = Math.min(canvas.clientWidth - 72, canvas.clientHeight - 46);
  const axes = drawAxes(canvas, [8, canvas.clientWidth - 54 - side, canvas.clientHeight - 8 - side, 54], {left: PERCENT_TICKS, bottom: PERCENT_TICKS});
  const {pen, x, y, colours} = axes;
  nameAxes(axes, "False alarms", "Novel rows found", 30);
  strokeLine(pen, [[x(0), y(0)], [x(1), y(1)]], colours.muted, 1, "dotted");
  pen.globalAlpha = 0.55;
  entries.forEach(({curve}) => strokeLine(pen, pixelsOf(curve, axes), colours.faint, 1));
  pen.globalAlpha = 1;
  strokeLine(pen, [[x(rate), y(0)], [x(rate), y(1)]], colours.red, 1.3, "dashed");
  for (const {key, curve} of entries) {
    const [colour, dash] = PICKED[shown.indexOf(key)] ?? [];
    if (colour) strokeLine(pen, pixelsOf(curve, axes), colours[colour], 2.5, dash);
  }
}

function rankingRow({key, title, auc, found, seconds, note}, place, shown, send) {
  const [colour] = PICKED[shown.indexOf(key)] ?? [];
  const name = explained(button(title, () => send("toggle", key)), title, "Picks out its curve, and shows its card.");
  Object.assign(name, {className: "name", ariaPressed: Boolean(colour)});
  const bar = element("i");
  bar.style.cssText = `width: ${100 * (auc ?? 0)}%; background: var(--${colour ?? "faint"})`;
  const figures = auc === undefined ? ["none", "", ""] : [element("div", "", element("b", "", auc.toFixed(3)), bar), found, durationOf(seconds)];
  const cells = [auc === undefined ? "" : String(place + 1), element("div", "", name, element("div", "note", note)), ...figures];
  const row = element("tr", "", ...cells.map((cell) => element("td", "", cell)));
  row.dataset.detector = key;
  return row;
}

export function createRanking(send) {
  let content;
  const {canvas, room, redraw, remove} = createCanvas(() => content && drawRoc(canvas, content));
  const [found, body, keys] = [element("th"), element("tbody"), element("div", "keys")];
  const head = element("tr", "", ...["Rank", "Detector", "AUC"].map((name) => element("th", "", name)), found, element("th", "", "Time"));
  canvas.ariaLabel = "ROC curves of the detectors in the table";
  const showRows = whenChanged(([entries, shown]) => {
    const held = body.querySelector(":focus")?.closest("tr").dataset.detector;
    body.replaceChildren(...entries.map((entry, place) => rankingRow(entry, place, shown, send)));
    if (held) body.querySelector(`[data-detector="${held}"] button`)?.focus({preventScroll: true});
    const picked = entries.filter(({key}) => shown.includes(key)).map(({key, title}) => [PICKED[shown.indexOf(key)][2], PICKED[shown.indexOf(key)][0], title]);
    keys.replaceChildren(...keysOf([...picked, ["—", "faint", "the others"], ["┄", "muted", "chance"], ["┆", "red", "false-alarm rate"]]));
  });
  return {
    root: element("div", "bench across",
      element("div", "card ranking", element("table", "", element("thead", "", head), body)),
      element("div", "card roc", element("b", "", "ROC curves"), room, keys)),
    tools: element("div"),
    account: ({scene}) => scene.account,
    remove,
    show(parts) {
      const entries = Object.keys(parts).filter((name) => name.startsWith("entry:")).map((name) => parts[name]).sort((a, b) => (b.auc ?? -1) - (a.auc ?? -1));
      content = {entries, shown: parts.view.shown, rate: parts.scene.rate};
      found.textContent = parts.scene.found;
      showRows([entries.map((entry) => ({...entry, curve: null})), content.shown]);
      redraw();
    },
  };
}
