// The Leaderboard: a table that fills as the detectors finish, and their ROC curves.
import {createChart} from "explorer/kit/js/chart.js";
import {button, element, whenChanged} from "explorer/kit/js/dom.js";
import {createKeys, explained, withMarks} from "explorer/tabs/novelty/pieces.js";

const PICKED = [
  {colour: "blue", dash: "solid"},
  {colour: "amber", dash: "solid"},
  {colour: "purple", dash: "dashed"},
  {colour: "green", dash: "dashed"},
];

const durationOf = (seconds) =>
  seconds < 1 ? `${Math.max(1, Math.round(1000 * seconds))} ms` : `${seconds.toFixed(1)} s`;

function createRow({key, title, auc, found, seconds, note}, place, shown, act) {
  const picked = PICKED[shown.indexOf(key)];
  const name = explained(
    button(title, () => act("tick", key, !picked)),
    "Picks out its curve, and shows its card.",
  );
  Object.assign(name, {className: "name", ariaPressed: String(Boolean(picked))});
  const [bar, ranked] = [element("i"), auc !== undefined];
  bar.style.cssText = `width: ${100 * (auc ?? 0)}%; background: var(--${picked?.colour ?? "faint"})`;
  const figures = ranked
    ? [element("div", "auc", element("b", "", auc.toFixed(3)), bar), found, durationOf(seconds)]
    : ["none", "", ""];
  const cells = [
    ranked ? String(place + 1) : "",
    element("div", "", name, element("div", "note", note)),
    ...figures,
  ];
  const row = element("tr", "", ...cells.map((cell) => element("td", "", cell)));
  row.dataset.detector = key;
  return row;
}

export function createLeaderboard({act}) {
  const [chart, keys] = [createChart({zoom: true}), createKeys()];
  const [found, body] = [element("th"), element("tbody")];
  const headings = ["Rank", "Detector", "AUC"].map((name) => element("th", "", name));
  const head = element(
    "thead",
    "",
    element("tr", "", ...headings, found, element("th", "", "Time")),
  );
  const ranking = element("div", "card ranking", element("table", "", head, body));
  const curves = element(
    "div",
    "card roc",
    element("b", "", "ROC curves"),
    element("div", "room", chart.root),
    keys.root,
  );
  [ranking.dataset.panel, curves.dataset.panel] = ["The ranking", "ROC curves"];
  const showRows = whenChanged(([entries, shown]) => {
    const held = body.querySelector(":focus")?.closest("tr").dataset.detector;
    body.replaceChildren(...entries.map((entry, place) => createRow(entry, place, shown, act)));
    /** @type {HTMLElement | null} */
    const refocused = body.querySelector(`[data-detector="${held}"] button`);
    refocused?.focus({preventScroll: true});
  });
  return {
    root: element("div", "bench across", ranking, curves),
    remove: () => [chart.remove(), keys.remove()],
    show(frame) {
      const [{scene}, shown] = [frame, Object.keys(frame.view.shown)];
      const entries = Object.keys(frame)
        .filter((name) => name.startsWith("entry:"))
        .map((name) => frame[name])
        .sort((a, b) => (b.auc ?? -1) - (a.auc ?? -1));
      const curveOf = (key, style) =>
        (frame[`curve:${key}`] ?? []).map((line) => ({...line, ...style}));
      const others = entries.flatMap(({key, title}) => curveOf(key, {label: title}));
      const picked = shown.flatMap((key, place) =>
        curveOf(key, {...PICKED[place], label: frame.view.shown[key], width: 2.5, opacity: 1}),
      );
      const guides = scene.chart.plots[0].marks;
      found.textContent = scene.found;
      showRows([entries, shown]);
      keys.show([...picked, ...curveOf(entries[0]?.key), ...guides]);
      chart.show(withMarks(scene.chart, [...others, ...guides, ...picked]));
    },
  };
}
