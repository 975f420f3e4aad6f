import {element} from "../dom.js";

const NOTCHES = 200;

function input(type, label) {
  const made = Object.assign(element("input"), {type});
  made.setAttribute("aria-label", label);
  return made;
}

// Each builder returns the control and a function that shows a value in it.
function slider({label, low, high, whole}, report) {
  const [range, box] = [input("range", label), input("text", `${label}, exact value`)];
  const logarithmic = low > 0 && high / low >= 100;
  const step = whole ? 1 : 10 ** Math.floor(Math.log10((high - low) / 100));
  Object.assign(range, logarithmic ? {min: 0, max: NOTCHES} : {min: low, max: high, step});
  const valueAt = (notch) => {
    const value = logarithmic ? Number((low * (high / low) ** (notch / NOTCHES)).toPrecision(3)) : notch;
    return String(whole ? Math.round(value) : value);
  };
  const show = (text) => {
    box.value = text;
    range.value = logarithmic ? NOTCHES * Math.log(Math.max(text, low) / low) / Math.log(high / low) : text;
    range.setAttribute("aria-valuetext", text);
  };
  range.oninput = () => {
    box.value = valueAt(range.valueAsNumber);
    range.setAttribute("aria-valuetext", box.value);
    report(box.value);
  };
  box.inputMode = "decimal";
  box.onchange = () => {
    show(box.value);
    report(box.value);
  };
  return [element("div", "", element("div", "row", label, box), range), show];
}

function toggle({label}, report) {
  const box = input("checkbox", label);
  box.onchange = () => report(box.checked ? "1" : "0");
  return [element("label", "", box, " ", label), (text) => { box.checked = text === "1"; }];
}

function choices({key, label, options}, report) {
  const boxes = options.map(([name, value]) => Object.assign(input("radio", name), {value, name: key}));
  const row = element("div", "choices", ...boxes.map((box, i) => element("label", "", box, options[i][0])));
  row.onchange = (event) => report(event.target.value);
  row.dataset.arrows = "";
  const show = (text) => boxes.forEach((box) => { box.checked = text === box.value; });
  return [element("div", "", label, row), show];
}

function lines({label, help}, report) {
  const area = Object.assign(element("textarea"), {rows: 4, spellcheck: false});
  area.setAttribute("aria-label", label);
  let typing;
  area.oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(() => report(area.value), 400);
  };
  return [element("div", "", label, area, element("div", "note", help)), (text) => { area.value = text; }];
}

const BUILDERS = {slider, toggle, choices, lines};

export function render({model}) {
  const sheet = element("div", "card sheet");
  const examples = element("select");
  let [shows, revision, pointing] = [{}, null, false];
  examples.onpointerdown = examples.onkeydown = (event) => { pointing = event.type === "pointerdown"; };

  // Values are shown only on a new revision, so that a drag is not fought by its own echo.
  const showTexts = () => {
    const {texts = {}} = model.shown;
    if (revision === model.shown.revision) return;
    revision = model.shown.revision;
    for (const [key, show] of Object.entries(shows)) if (key in texts) show(texts[key]);
  };
  const showExample = () => { examples.value = model.example; };
  const build = () => {
    const {bench, about = "", examples: names = [], groups = []} = model.contents;
    [shows, revision] = [{}, null];
    const control = (spec) => {
      const [made, show] = BUILDERS[spec.kind](spec, (text) => model.send_msg({bench, key: spec.key, text}));
      shows[spec.key] = show;
      Object.assign(made.dataset, {term: spec.label, help: spec.help});
      return Object.assign(made, {className: "control"});
    };
    const group = ({title, controls}, place) => title
      ? Object.assign(element("details", "", element("summary", "", title), ...controls.map(control)), {open: !place || !names.length})
      : element("div", "", ...controls.map(control));
    const own = Object.assign(new Option("Your own", ""), {disabled: true, hidden: true});
    examples.replaceChildren(own, ...names.map((name) => new Option(name, name)));
    examples.onchange = () => {
      model.send_msg({bench, example: examples.value});
      if (pointing) examples.blur();  // So that Space and the number keys drive the model.
    };
    sheet.replaceChildren(
      ...names.length ? [element("p", "about note", about), element("label", "", element("b", "", "Experiment"), examples)] : [],
      ...groups.map(group),
    );
    sheet.dataset.bench = bench;
    showTexts();
    showExample();
  };
  model.on("contents", build);
  model.on("shown", showTexts);
  model.on("example", showExample);
  build();
  return sheet;
}
