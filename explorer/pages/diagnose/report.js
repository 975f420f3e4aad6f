// Draws what sheets.py describes, and reports which case or exhibit was clicked.
import {element} from "explorer/kit/js/dom.js";
import {createEvidence, styledButton} from "explorer/pages/diagnose/evidence.js";
import {guide} from "explorer/pages/diagnose/guide.js";

const STATES = {
  fits: ["✓", "fits"],
  jointly: ["~", "fits only with other changes"],
  fails: ["✗", "ruled out: click to see why"],
  closest: ["●", "closest"],
};
const MOST_STEP_CHIPS = 400;

function chip({label, state, exhibit, tip = ""}, open) {
  const text = state in STATES ? `${STATES[state][0]} ${label}` : label;
  if (exhibit === null) return Object.assign(element("span", `chip ${state}`, text), {title: tip});
  const made = styledButton(text, `chip ${state}`, () => open(exhibit), tip);
  made.dataset.exhibit = exhibit;
  return made;
}

function settingRow({label, tip}, ...content) {
  return element("div", "setting",
    Object.assign(element("span", "", label), {title: tip}), element("div", "chips", ...content));
}

function settingsCard(sheet, open) {
  const used = new Set(sheet.switches.flatMap(({options}) => options.map(({state}) => state)));
  const key = Object.entries(STATES).filter(([state]) => sheet.explained && used.has(state));
  return element("section", "card settings",
    element("div", "spread", element("h3", "", sheet.explained ? "Switches" : "The closest rules"),
      element("span", "muted legend", key.map(([, words]) => words.join(" ")).join("   "))),
    ...sheet.switches.map((row) => settingRow(row, ...row.options.map((option) => chip(option, open)),
      element("span", "muted", row.open ? "not determined" : ""))),
    element("h3", "", "Values"),
    ...sheet.values.map((row) => settingRow(row, row.exhibit === null
      ? element("span", row.wrong ? "wrong" : "", row.account)
      : chip({label: row.account, state: "wrong", exhibit: row.exhibit}, open))));
}

function phasesCard(phases, open) {
  const card = element("section", "card phases", element("h3", "", "Unexplained steps"));
  for (const {title, steps} of phases) {
    const chips = steps.slice(0, MOST_STEP_CHIPS).map(([step, exhibit]) =>
      chip({label: step, state: "step", exhibit, tip: `Open step ${step}`}, open));
    const more = steps.length > chips.length ? "Next reaches the rest" : "";
    card.append(element("div", "setting", element("span", "", title),
      element("div", "chips scrolling", ...chips, element("span", "muted", more))));
  }
  return card;
}

function verdictCard(sheet, source, open) {
  const tone = !sheet.explained ? "bad" : sheet.doubtful ? "mixed" : "good";
  return element("section", `card verdict-card ${tone}`,
    element("div", "", element("h2", "", sheet.headline), element("p", "", sheet.details)),
    element("div", "aside", source,
      element("div", "chips", ...sheet.ruleSets.map((ruleSet) => chip(ruleSet, open)))));
}

export function render({model}) {
  const open = (exhibit) => model.send_msg({exhibit});
  const evidence = createEvidence(open);
  const [problem, content] = [element("div", "card problem"), element("div", "stack")];
  const [file, cases] = [element("span", "muted"), element("select")];
  problem.setAttribute("role", "alert");
  cases.setAttribute("aria-label", "Case");
  cases.onchange = () => model.send_msg({case: cases.selectedIndex});

  const showProblem = () => {
    problem.textContent = model.problem;
    problem.hidden = !model.problem;
  };
  const showCases = () => {
    const failing = model.cases.filter(([, explained]) => !explained).length;
    const several = model.cases.length > 1;
    file.textContent = model.file + (several ? `: ${model.cases.length} cases, ${failing} unexplained` : "");
    cases.replaceChildren(...model.cases.map(([name, explained]) =>
      element("option", "", `${explained ? "✓" : "✗"} ${name}`)));
    cases.selectedIndex = model.chosen;
    cases.hidden = !several;
  };
  const showEvidence = () => {
    evidence.show(model.evidence);
    // A step's chip stands for all its findings, which follow one another.
    const {place, of} = model.evidence;
    const chips = [...content.querySelectorAll("[data-exhibit]")];
    const current = of
      ? chips.findLast((each) => each.matches(".step") && Number(each.dataset.exhibit) <= place)
      : chips.find((each) => Number(each.dataset.exhibit) === place);
    chips.forEach((each) => each.setAttribute("aria-pressed", each === current));
  };
  const showSheet = () => {
    const {sheet} = model;
    if (!sheet.headline) return content.replaceChildren(guide(model.usage));
    const notes = element("section", "card", element("h3", "", "What this trace leaves open"),
      element("ul", "", ...sheet.notes.map((note) => element("li", "", note))));
    content.replaceChildren(
      verdictCard(sheet, element("div", "chips", file, cases), open),
      element("div", "columns", settingsCard(sheet, open), element("div", "stack",
        sheet.phases.length ? phasesCard(sheet.phases, open) : "", evidence.root,
        sheet.notes.length ? notes : "")));
    showEvidence();
  };

  const painters = {problem: showProblem, file: showCases, cases: showCases, chosen: showCases,
    sheet: showSheet, evidence: showEvidence};
  for (const [name, paint] of Object.entries(painters)) model.on(name, paint);
  model.on("remove", evidence.remove);
  [showProblem, showCases, showSheet].forEach((paint) => paint());
  return element("div", "stack sheet", problem, content);
}
