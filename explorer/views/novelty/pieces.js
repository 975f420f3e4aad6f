// What the benches' pictures share: legends, a detector's reading, and lists that keep their items.
import {keepDrawn} from "explorer/kit/js/canvas.js";
import {button, element, whenChanged} from "explorer/kit/js/dom.js";

export const labelled = (node, label) => Object.assign(node, {ariaLabel: label});

// Explained on hover and on focus, as every control is.
export function explained(node, term, help) {
  Object.assign(node.dataset, {term, help});
  return node;
}

export function keyOf(sign, colour, label) {
  const mark = Object.assign(element("i", "", sign), {ariaHidden: "true"});
  mark.style.color = `var(--${colour})`;
  return element("span", "key", mark, label);
}

// A canvas that fills its room, and is drawn again whenever that or the theme changes.
export function createCanvas(draw) {
  const canvas = Object.assign(element("canvas"), {role: "img"});
  const redraw = () => canvas.clientWidth > 30 && canvas.clientHeight > 10 && draw(canvas);
  return {canvas, room: element("div", "room", canvas), redraw, remove: keepDrawn(canvas, redraw)};
}

// Keeps one {root, remove} in `container` for each name, and returns them.
export function keyedList(container, create) {
  let items = new Map();
  return (names) => {
    const before = items;
    items = new Map(names.map((name) => [name, before.get(name) ?? create(name)]));
    before.forEach((item, name) => items.has(name) || item.remove());
    if ([...before.keys()].join() !== names.join()) container.replaceChildren(...[...items.values()].map(({root}) => root));
    return [...items.values()];
  };
}

// A detector's name and verdict as `head`, and its figures and remarks as `body`.
export function createReading(key, send) {
  const name = explained(button("", () => send("card", key)), "Detector", "Shows its card and its settings.");
  const [verdict, compared, rest] = [element("b", "verdict"), element("div", "compared"), element("div")];
  const close = explained(button("×", () => send("toggle", key, "each")), "Remove", "Takes this detector off the bench.");
  [name.className, close.className] = ["name", "close"];
  const showRest = whenChanged(({facts = [], notes = [], trouble}) => rest.replaceChildren(
    ...trouble ? [element("p", "trouble", trouble)] : [],
    ...facts.map(([label, value]) => element("div", "fact", `${label}: `, element("b", "", value))),
    ...notes.map((note) => element("div", "note", note))));
  return {
    head: element("div", "head", name, verdict, close),
    body: element("div", "figures", compared, rest),
    // Returns the reading in one sentence, for a screen reader.
    show(parts, root) {
      const {view, status} = parts;
      const reading = parts[`reading:${key}`] ?? {};
      name.textContent = view.titles[view.shown.indexOf(key)];
      [close.hidden, close.ariaLabel] = [!parts.side?.detectors, `Remove ${name.textContent}`];
      root.classList.toggle("chosen", Boolean(parts.card) && view.focus === key && view.shown.length > 1);
      root.classList.toggle("awaited", Boolean(status?.awaited.includes(key)));
      Object.assign(root.dataset, {detector: key, verdict: reading.verdict ?? ""});
      verdict.textContent = {novel: "Novel", normal: "Normal"}[reading.verdict] ?? "";
      compared.textContent = reading.compared ?? "";
      showRest({facts: reading.facts, notes: reading.notes, trouble: reading.trouble});
      return [name.textContent, verdict.textContent, reading.trouble ?? reading.compared].filter(Boolean).join(". ");
    },
  };
}
