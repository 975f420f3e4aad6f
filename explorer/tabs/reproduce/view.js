// A figure or a sweep: what it tests, its plots, its table, its notes and its command.
import {createChart} from "explorer/kit/js/chart.js";
import {button, copyText, element, whenChanged} from "explorer/kit/js/dom.js";
import {comparisonTable, runsTable} from "explorer/tabs/reproduce/tables.js";

function remark(title, sentences = [], kind = "") {
  const paragraphs = sentences.map((sentence) => element("p", "", sentence));
  return sentences.length ? element("div", kind, element("h3", "", title), ...paragraphs) : "";
}

// The canvas stands in for the still while runs come in, and until the still has been made.
function createPlot({act, still}, name) {
  const chart = createChart({
    onClick: ({key, point}) => key && act("click_canvas", name, key, point),
  });
  const canvas = element("div", "live", chart.root);
  const drawn = Object.assign(element("div", "still", still(name)), {role: "img"});
  const drawing = element("div", "drawing", canvas, drawn);
  const root = element("div", "plot", drawing);
  return {
    root,
    remove: chart.remove,
    show(description, {kind = "", width = 0, height = 0} = {}, isStill = false) {
      Object.assign(root.dataset, {kind, still: isStill});
      [root.hidden, canvas.hidden] = [!description, isStill];
      root.style.cssText = `--width: ${width}px; --height: ${height}px`;
      drawn.ariaLabel = description?.description;
      if (description && !isStill) chart.show(description);
    },
  };
}

function createCommand() {
  const text = element("code");
  const copy = button("Copy", async () => {
    copy.textContent = (await copyText(text.textContent)) ? "Copied" : "Select it, and copy";
  });
  const root = element(
    "div",
    "card command",
    element("h3", "", "The same as a command"),
    text,
    copy,
  );
  const show = whenChanged((command) => {
    [text.textContent, copy.textContent, root.hidden] = [command, "Copy", !command];
  });
  return {root, show};
}

export function createView(host) {
  const [title, setup, hint] = [element("h2"), element("span", "note"), element("p", "note")];
  const [about, alerts, row] = [element("p", "about"), element("div"), element("div", "plots")];
  const problem = Object.assign(element("div", "card problem"), {role: "status"});
  const figure = element(
    "div",
    "card figure picture",
    element("div", "top", title, setup),
    row,
    hint,
    about,
    alerts,
  );
  const table = Object.assign(element("div", "scrolling"), {tabIndex: 0, role: "region"});
  const [signs, notes, command] = [
    element("p", "note"),
    element("div", "card notes"),
    createCommand(),
  ];
  const results = element("div", "card results", table, signs);
  Object.assign(results.dataset, {hide: "table", panel: "The table"});
  [notes.dataset.hide, command.root.dataset.hide] = ["notes", "command"];
  const root = element(
    "div",
    "reproduce",
    problem,
    figure,
    element("div", "below", results, notes),
    command.root,
  );
  const plots = [];
  host.act("welcome");
  let [shown, stillsOf] = [null, null];

  const showWords = whenChanged((words) => {
    [title.textContent, setup.textContent] = [words.title, words.setup];
    [hint.textContent, signs.textContent] = [words.hint, words.legend];
    title.classList.toggle("long", words.title?.length > 70);
    about.replaceChildren(
      ...(words.claim ? [words.about, element("b", "", " The paper claims: "), words.claim] : []),
    );
    alerts.replaceChildren(
      remark("Failed", words.errors, "alert"),
      remark("Not installed", words.missing, "note"),
    );
    notes.replaceChildren(
      remark("Cut short, to run in minutes", words.cuts),
      remark("Notes", words.notes),
    );
    notes.hidden = !notes.childElementCount;
    figure.hidden = results.hidden = !words.title;
    table.ariaLabel = words.runs ? "The runs" : "Ours beside the published";
    if (words.runs) table.replaceChildren(...runsTable(words.runs));
    if (words.comparison) table.replaceChildren(...comparisonTable(words.comparison));
  });

  function showPlots() {
    while (plots.length < shown.charts.length) {
      plots.push(createPlot(host, `plot ${plots.length}`));
      row.append(plots.at(-1).root);
    }
    plots.forEach((plot, place) => {
      plot.show(shown.charts[place], shown.words.plots?.[place], stillsOf === shown.edition);
    });
  }

  return {
    root,
    show(frame) {
      shown = frame;
      [problem.textContent, problem.hidden] = [frame.problem, !frame.problem];
      showWords(frame.words);
      command.show(frame.command);
      showPlots();
    },
    report({edition}) {
      stillsOf = edition;
      if (shown) showPlots();
    },
    remove: () => plots.forEach((plot) => plot.remove()),
  };
}
