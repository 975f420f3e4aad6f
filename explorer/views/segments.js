import {element} from "./dom.js";
import {createSegmentCard} from "./segment-card.js";

export function render({model}) {
  const row = element("div", "segments");
  let views = [];
  const clear = () => views.forEach((view) => view.remove());
  const show = () => {
    clear();
    views = model.cards.map(() => createSegmentCard());
    row.replaceChildren(...views.map((view) => view.root));
    views.forEach((view, i) => view.show(model.cards[i]));
  };
  model.on("cards", show);
  model.on("remove", clear);
  show();
  return row;
}
