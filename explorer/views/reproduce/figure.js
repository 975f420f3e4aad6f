// A figure: what it tests, its plots, and ours beside the published.
import {strokeLine} from "explorer/kit/js/axes.js";
import {blank, keepDrawn, themeColours} from "explorer/kit/js/canvas.js";
import {element, whenChanged} from "explorer/kit/js/dom.js";
import {publishedMark} from "explorer/views/reproduce/drawing.js";
import {heading, remarks, scrolling} from "explorer/views/reproduce/parts.js";
import {createPlot} from "explorer/views/reproduce/plot.js";

const BAR_ROOM = 18;
const MOST_ABREAST = 3;

function keyOf(label, draw) {
  const swatch = element("canvas");
  draw(blank(swatch, 28, 16).pen, themeColours());
  return element("span", "", swatch, label);
}

function keysOf(plots) {
  const lines = new Map(plots.filter((plot) => plot.kind !== "bars").flatMap((plot) => plot.lines).map((line) => [line.label, line]));
  return [...lines.values()].map(({label, colour, dash}) => [label, colour, dash]);
}

function tableOf({columns, rows}) {
  const groups = Map.groupBy(columns, ([group]) => group);
  const side = rows.length > 8 || columns.length < 5;  // Ours and the published, on one line.
  const top = [...groups].map(([group, members]) => heading("colgroup", members.length, group));
  const cell = ([ours, published]) => element("td", "", element("b", "", ours || (published && "–")), element("span", "published", published));
  return element("table", side ? "side" : "",
    element("thead", "",
      ...groups.has("") && groups.size === 1 ? [] : [element("tr", "", element("td"), ...top)],
      element("tr", "", heading("col", 1, element("b", "", "Ours"), element("span", "published", "Published")),
        ...columns.map(([, reading]) => heading("col", 1, reading)))),
    element("tbody", "", ...rows.map(([label, cells]) => element("tr", "", heading("row", 1, label), ...cells.map(cell)))));
}

export function createFigure(send) {
  const [title, setup, about, claim] = [element("h2"), element("span", "muted"), element("span"), element("span")];
  const [legend, row, signs, notes] = [element("div", "legend"), element("div", "plots"), element("p", "muted small"), element("div", "notes")];
  const [tableBox, alerts] = [scrolling("", "Ours beside the published"), element("div")];
  const hint = element("span", "muted hint");
  const table = element("div", "card results", tableBox, signs);
  const plots = [];
  let [keys, marked] = [[], false];

  const drawLegend = whenChanged(() => legend.replaceChildren(
    ...keys.map(([label, colour, dash]) => keyOf(label, (pen, colours) => strokeLine(pen, [[0, 8], [28, 8]], colours[colour], 2.5, dash))),
    marked ? keyOf("published", (pen, colours) => publishedMark(pen, [20, 8], colours.ink, colours)) : "", hint));
  const showLegend = () => drawLegend([keys, marked, themeColours().ink]);
  const showTable = whenChanged((content) => tableBox.replaceChildren(tableOf(content)));
  const showAlerts = whenChanged((groups) => alerts.replaceChildren(...remarks(groups)));
  const showNotes = whenChanged((groups) => notes.replaceChildren(...remarks(groups)));
  const noted = element("div", "card aside", notes);
  const undo = keepDrawn(row, showLegend);

  return {
    root: element("div", "study picture",
      element("div", "card figure", element("div", "spread", title, setup),
        element("p", "about", about, " ", element("b", "", "The paper claims: "), claim), alerts, legend, row),
      element("div", "below", table, noted)),
    parts: {table, notes: noted},
    show(scene) {
      [title.textContent, setup.textContent, about.textContent, claim.textContent] = [scene.title, scene.setup, scene.about, scene.claim];
      signs.textContent = scene.legend;
      const begun = scene.plots.some((plot) => plot.lines.some((line) => line.points.length));
      hint.textContent = begun ? "Bands and whiskers: ± 1 standard deviation. Click HTM to open that run." : "Only published values so far. Press Run for ours.";
      keys = keysOf(scene.plots);
      marked = scene.plots.some((plot) => plot.lines.some((line) => line.published.length));
      showLegend();
      showAlerts([["Not installed", scene.missing, "alert"], ["Failed", scene.errors, "alert"]]);
      showNotes([["Cut short, to run in minutes", scene.cuts], ["Notes", scene.notes]]);
      showTable(scene.table);
      const barred = scene.plots.some((plot) => plot.kind === "bars");
      row.classList.toggle("many", scene.plots.length > MOST_ABREAST);
      row.style.setProperty("--bars", `${barred ? 70 + BAR_ROOM * scene.models.length : 0}px`);
      while (plots.length < scene.plots.length) {
        const plot = plots.length;
        plots.push(createPlot((point) => send({open: {plot, ...point}})));
        row.append(plots[plot].root);
      }
      plots.forEach((each, i) => { each.root.hidden = i >= scene.plots.length; });
      scene.plots.forEach((plot, i) => plots[i].show({
        plot, names: scene.models, first: plot.kind === "bars" && scene.plots[i - 1]?.kind !== "bars", alone: scene.plots.length === 1,
      }));
    },
    remove: () => [undo, ...plots.map((plot) => plot.remove)].forEach((each) => each()),
  };
}
