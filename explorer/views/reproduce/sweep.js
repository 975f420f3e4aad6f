// A sweep: its heat map, whose cells open their runs, and a row for each run.
import {button, element, whenChanged} from "explorer/kit/js/dom.js";
import {createSelect, heading, remarks, scrolling} from "explorer/views/reproduce/parts.js";

const DEEPEST = 50;  // Per cent of blue. Text stays readable on it in both themes.
const MOVES = {ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0]};

const tint = (shade) => shade === null ? "" : `color-mix(in srgb, var(--blue) ${4 + shade * (DEEPEST - 4)}%, var(--card))`;

// The map is one stop for the Tab key, and the arrows move within it.
function createMap(onOpen) {
  const root = element("div", "scrolling map");
  let buttons = [];
  root.dataset.arrows = "";

  function cellButton(row, column) {
    const made = Object.assign(button("", () => onOpen(Number(made.value))), {tabIndex: row || column ? -1 : 0});
    made.onkeydown = (event) => {
      const [down, across] = MOVES[event.key] ?? [];
      const next = buttons[row + down]?.[column + across];
      if (!next) return;
      event.preventDefault();
      [made.tabIndex, next.tabIndex] = [-1, 0];
      next.focus();
    };
    return made;
  }

  const build = whenChanged(([rowLabel, columnLabel, rows, columns]) => {
    buttons = rows.map((_, row) => columns.map((_, column) => cellButton(row, column)));
    root.replaceChildren(element("table", "",
      element("thead", "",
        element("tr", "", element("td"), heading("colgroup", columns.length, columnLabel)),
        element("tr", "", rowLabel ? heading("col", 1, rowLabel) : element("td"), ...columns.map((label) => heading("col", 1, label)))),
      element("tbody", "", ...rows.map((label, row) =>
        element("tr", "", heading("row", 1, label), ...buttons[row].map((each) => element("td", "", each)))))));
    root.style.setProperty("--rows", rows.length);
    root.style.setProperty("--columns", columns.length);
  });

  return {
    root,
    show({row_label: rowLabel, column_label: columnLabel, rows, columns, cells}) {
      build([rowLabel, columnLabel, rows, columns]);
      for (const {row, column, point, shade, text} of cells) {
        const each = Object.assign(buttons[row][column], {value: point, textContent: text});
        each.style.background = tint(shade);
        each.setAttribute("aria-label", `${rowLabel} ${rows[row]}, ${columnLabel} ${columns[column]}: ${text || "not run yet"}`);
      }
    },
  };
}

function runsTable({columns, rows, more}) {
  if (!rows.length) return [element("p", "muted", "Each run gets a row here as it finishes.")];
  return [
    element("table", "",
      element("thead", "", element("tr", "", ...columns.map((label) => heading("col", 1, label)))),
      element("tbody", "", ...rows.map((row) => element("tr", "", ...row.map((text) => element("td", "", text)))))),
    element("p", "muted", more ? `And ${more.toLocaleString("en")} more. Export → Runs as CSV has them all.` : ""),
  ];
}

export function createSweep(send) {
  const [title, legend, alerts] = [element("h2"), element("span", "muted small"), element("div")];
  const measure = createSelect("Measure", (value) => send({choose: {measure: value}}));
  const across = createSelect("Across", (value) => send({choose: {across: value}}));
  const seed = createSelect("A click opens seed", () => {});
  const map = createMap((point) => send({open: {point, seed: Number(seed.select.value)}}));
  const scale = element("span", "scale small", "worst", ...[0, 0.25, 0.5, 0.75, 1].map((shade) => {
    const step = element("i");
    step.style.background = tint(shade);
    return step;
  }), "best");
  const tableBox = scrolling("runs", "The runs");
  const table = element("div", "card results", tableBox);
  const showTable = whenChanged((content) => tableBox.replaceChildren(...runsTable(content)));
  const showAlerts = whenChanged((errors) => alerts.replaceChildren(...remarks([["Failed", errors, "alert"]])));
  return {
    root: element("div", "study",
      element("div", "card figure heat picture", element("div", "spread", title, element("div", "pickers", measure.root, across.root, seed.root)),
        alerts, map.root, element("div", "spread", legend, scale)),
      table),
    parts: {table},
    show(scene) {
      [title.textContent, legend.textContent] = [scene.title, scene.legend];
      title.classList.toggle("long", scene.title.length > 70);
      measure.show([scene.measures, scene.measure]);
      across.show([scene.axes, scene.column_label]);
      seed.show([scene.seeds]);
      showAlerts(scene.errors);
      map.show(scene);
      showTable(scene.table);
    },
  };
}
