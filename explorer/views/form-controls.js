// Sliders with a box for the exact value, switches and text boxes, for the forms of the tabs.
import {element} from "explorer/kit/js/dom.js";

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

export const BUILDERS = {slider, toggle, choices, lines};
