// A finding has any of:
//   closable      whether it is a cell that the visitor chose
//   title, text   its heading and first paragraph
//   story         what a scenario of the gallery is about
//   cause         {fields: [text], joint, evidence, flips: [[field, effect]]}
//   segment       {title, turns, cards: [A's, B's], rows: [[stage, A's lines, B's lines]]}
import {button, element} from "explorer/kit/js/dom.js";
import {createSegmentCard} from "explorer/kit/cells/segment-card.js";

const chip = (side) => element("span", `chip ${side.toLowerCase()}`, side);

function causeOf({fields, joint, evidence, flips}) {
  const named = fields.map(([label, a, b], i) => element("div", "",
    i ? element("span", "muted", joint ? "and " : "or ") : "Cause: ", element("b", "", label), " ",
    element("span", "values", element("span", "", chip("A"), a), element("span", "", chip("B"), b))));
  const box = element("div", "cause", ...named, element("p", "muted", evidence));
  if (flips.length > 1) {
    const rows = flips.map(([label, effect]) => element("li", "", `${label}: ${effect}`));
    box.append(element("details", "", element("summary", "", `All ${flips.length} fields, each flipped alone`),
      element("ul", "", ...rows)));
  }
  return box;
}

function arithmeticOf(rows) {
  // > against ≥ is no disagreement while both give the same verdict.
  const alike = (line) => (other) => line.replace(">", "≥") === other.replace(">", "≥");
  const cell = (lines, others) => element("div", "",
    ...lines.map((line) => element("div", others.some(alike(line)) ? "muted" : "parts", line)));
  return rows.map(([stage, a, b]) => element("div", "stage", element("h3", "", stage),
    element("div", "pair", cell(a, b), ...(String(a) === String(b) ? [] : [cell(b, a)]))));
}

export function createFinding(send) {
  const root = Object.assign(element("div", "root finding"), {tabIndex: 0});
  const cards = [createSegmentCard(), createSegmentCard()];
  const turner = (label, text, turn) => {
    const made = button(text, () => send?.({turn}));
    made.setAttribute("aria-label", label);
    return made;
  };
  const turners = [turner("Previous segment", "‹", -1), turner("Next segment", "›", 1)];
  const close = Object.assign(element("button", "close", "Close"), {onclick: () => send?.({close: true})});
  const pair = element("div", "pair", ...cards.map((card, i) => element("div", "side", chip("AB"[i]), card.root)));

  const show = ({title = "", text = "", closable, story, cause, segment}) => {
    root.replaceChildren(...(closable ? [close] : []), element("h2", "", title), element("p", "muted", text));
    if (story) root.append(element("p", "story", story));
    if (cause) root.append(causeOf(cause));
    if (!segment) return;
    root.append(element("div", "subject", element("b", "", segment.title), ...(segment.turns ? turners : [])),
      pair, ...arithmeticOf(segment.rows));
    cards.forEach((card, i) => card.show(segment.cards[i]));
  };
  return {root, show, remove: () => cards.forEach((card) => card.remove())};
}
