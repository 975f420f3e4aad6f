// Why the chosen cell did what it did: the question, its segments, and one of them in full.
import {button, element, whenChanged} from "explorer/kit/js/dom.js";
import {createSegmentCard} from "explorer/kit/cells/segment-card.js";

const SIDES = {last: "What it just did", next: "What it predicts"};

// Without `send`, it only shows.
export function createInspector(send) {
  let shown;
  const [question, answer, place] = [element("div", "question"), element("div", "answer"), element("span")];
  const number = Object.assign(element("input"), {type: "number", min: 0, readOnly: !send});
  number.onchange = () => send({cell: number.valueAsNumber || 0});
  const sides = Object.entries(SIDES).map(([side, label]) => button(label, () => send({cell: shown.cell, side})));
  const [sideRow, segments] = [element("div", "sides", ...sides), element("div", "choices")];
  const card = createSegmentCard();
  const follow = button("Follow this segment", () => send({follow: shown.born, cell: shown.cell}));
  const details = element("div", "details", sideRow, card.root, segments, follow);

  const showNumber = whenChanged((cell) => { number.value = cell ?? ""; });
  const showSegments = whenChanged(([all, chosen]) => {
    segments.hidden = all.length < 2 || !send;
    segments.replaceChildren(`Its ${all.length} segments count `, ...all.map(([born, count]) => {
      const choice = button(count, () => send({cell: shown.cell, side: shown.side, born}));
      choice.title = born < 0 ? "Made before the recorded state" : `Made at step ${born + 1}`;
      choice.setAttribute("aria-pressed", born === chosen);
      return choice;
    }));
  });

  return {
    root: element("div", "card inspector", question, element("div", "place", element("label", "", "Cell ", number), place), answer, details),
    show(next) {
      shown = next;
      details.hidden = !shown;
      question.textContent = shown?.question ?? "Click any cell";
      answer.textContent = shown?.answer ?? "You will see its segments, and why it did or did not fire.";
      place.textContent = shown?.place ?? "";
      showNumber(shown?.cell ?? null);
      if (!shown) return;
      sideRow.hidden = !shown.sides || !send;
      Object.keys(SIDES).forEach((side, i) => sides[i].setAttribute("aria-pressed", side === shown.side));
      showSegments([shown.segments, shown.born]);
      follow.hidden = shown.born === null || !send;
      card.show(shown.card);
    },
    remove: card.remove,
  };
}
