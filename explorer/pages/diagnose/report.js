// Draws what sheets.py describes, and reports what was clicked.
import {element} from "explorer/kit/js/dom.js";
import {createEvidence, styledButton} from "explorer/pages/diagnose/evidence.js";
import {guide} from "explorer/pages/diagnose/guide.js";

const STATES = {
  fits: ["✓", "fits"],
  jointly: ["~", "fits only with other changes"],
  fails: ["✗", "ruled out: click to see why"],
};
const VERDICT_MARKS = {fits: "✓", inconclusive: "?", departs: "✗"};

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
  const key = Object.entries(STATES).filter(([state]) => used.has(state));
  return element("section", "card settings",
    element("div", "spread", element("h3", "", sheet.causesAside ? "Switches, the causes aside" : "Switches"),
      element("span", "muted legend", key.map(([, words]) => words.join(" ")).join("   "))),
    ...sheet.switches.map((row) => settingRow(row, ...row.options.map((option) => chip(option, open)),
      element("span", "muted", row.open ? "not determined" : ""))),
    element("h3", "", "Values"),
    ...sheet.values.map((row) => settingRow(row, row.exhibit === null
      ? element("span", row.state, row.account)
      : chip({label: row.account, state: "wrong", exhibit: row.exhibit}, open))));
}

function causeRow({key, state, text, steps, moreSteps}, open, send) {
  const chips = steps.map(([step, exhibit]) =>
    chip({label: step, state: "step", exhibit, tip: `Open step ${step}`}, open));
  const action = {
    open: () => styledButton("Accept", "chip action", () => send({accept: key}), "Set it aside, and see what remains"),
    accepted: () => styledButton("Take back", "chip action", () => send({retract: key}), "Count it as a fault again"),
    legal: () => "",
  }[state]();
  const words = state === "accepted" ? `Accepted: ${text}` : text;
  return element("div", `cause ${state}`,
    element("div", "spread", styledButton(words, "cause-text", () => open(steps[0][1])), action),
    element("div", "chips scrolling", ...chips, element("span", "muted", moreSteps ? "Next reaches the rest" : "")));
}

function causesCard(sheet, open, send) {
  return element("section", "card causes", element("h3", "", sheet.causesAside ? "Causes" : "Ties"),
    ...sheet.causes.map((cause) => causeRow(cause, open, send)));
}

function verdictCard(sheet, source, open) {
  return element("section", `card verdict-card ${sheet.tone}`,
    element("div", "", element("h2", "", sheet.verdict), element("p", "coverage", sheet.coverage),
      element("p", "", sheet.details)),
    element("div", "aside", source,
      element("div", "chips", ...sheet.ruleSets.map((ruleSet) => chip(ruleSet, open)))));
}

export function render({model}) {
  const send = (message) => model.send_msg(message);
  const open = (exhibit) => send({exhibit});
  const evidence = createEvidence(open, (step) => send({state: step}));
  const [problem, content] = [element("div", "card problem"), element("div", "stack")];
  const [file, cases] = [element("span", "muted"), element("select")];
  problem.setAttribute("role", "alert");
  cases.setAttribute("aria-label", "Case");
  cases.onchange = () => send({case: cases.selectedIndex});

  const showProblem = () => {
    problem.textContent = model.problem;
    problem.hidden = !model.problem;
  };
  const showCases = () => {
    const failing = model.cases.filter(([, verdict]) => verdict === "departs").length;
    const several = model.cases.length > 1;
    file.textContent = model.file + (several ? `: ${model.cases.length} cases, ${failing} unexplained` : "");
    cases.replaceChildren(...model.cases.map(([name, verdict]) =>
      element("option", "", `${VERDICT_MARKS[verdict]} ${name}`)));
    cases.selectedIndex = model.chosen;
    cases.hidden = !several;
  };
  const showEvidence = () => {
    evidence.show(model.evidence);
    // A step's chip stands for all its findings, which follow one another.
    const {place} = model.evidence;
    const chips = [...content.querySelectorAll("[data-exhibit]")];
    const current = chips.find((each) => Number(each.dataset.exhibit) === place)
      ?? chips.findLast((each) => each.matches(".step") && Number(each.dataset.exhibit) <= place);
    chips.forEach((each) => each.setAttribute("aria-pressed", each === current));
  };
  const showSheet = () => {
    const {sheet} = model;
    if (!sheet.verdict) return content.replaceChildren(guide(model.usage));
    const notes = element("section", "card", element("h3", "", "What this trace leaves open"),
      element("ul", "", ...sheet.notes.map((note) => element("li", "", note))));
    content.replaceChildren(
      verdictCard(sheet, element("div", "chips", file, cases), open),
      element("div", "columns",
        element("div", "stack", sheet.causes.length ? causesCard(sheet, open, send) : "", evidence.root,
          sheet.notes.length ? notes : ""),
        settingsCard(sheet, open)));
    showEvidence();
  };

  const painters = {problem: showProblem, file: showCases, cases: showCases, chosen: showCases,
    sheet: showSheet, evidence: showEvidence};
  for (const [name, paint] of Object.entries(painters)) model.on(name, paint);
  model.on("remove", evidence.remove);
  [showProblem, showCases, showSheet].forEach((paint) => paint());
  return element("div", "stack sheet", problem, content);
}
