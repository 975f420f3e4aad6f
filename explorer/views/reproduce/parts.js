// Small things that the figure, the sweep and the form share.
import {element, whenChanged} from "explorer/kit/js/dom.js";

export function withAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

export const heading = (scope, span, ...content) =>
  withAttributes(element("th", "", ...content), {scope, [scope.startsWith("col") ? "colspan" : "rowspan"]: span});

// A box that scrolls, which the keyboard must be able to reach.
export const scrolling = (className, label, ...children) =>
  withAttributes(element("div", `scrolling ${className}`, ...children), {tabindex: 0, role: "region", "aria-label": label});

// `show` takes [options, value], where an option is [value, label].
export function createSelect(label, onChoice) {
  const select = element("select");
  select.onchange = () => onChoice(select.value);
  const offer = whenChanged((options) => select.replaceChildren(...options.map(([value, text]) => new Option(text, value))));
  return {
    root: element("label", "field", element("span", "", label), withAttributes(select, {"aria-label": label})),
    select,
    show: whenChanged(([options, value]) => {
      offer(options);
      if (value !== undefined) select.value = value;
    }),
  };
}

// Each group is [title, sentences, class].
export const remarks = (groups) => groups.filter(([, sentences]) => sentences.length).map(([title, sentences, kind = ""]) =>
  element("div", `remark ${kind}`, element("h3", "", title), ...sentences.map((sentence) => element("p", "", sentence))));
