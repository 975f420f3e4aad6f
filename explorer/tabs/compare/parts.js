// Small parts that the tab's views share.
import {button, element, whenChanged} from "explorer/kit/js/dom.js";

export const sideBadge = (side) => element("span", `badge ${side.toLowerCase()}`, side);

// A row of buttons, from `labels` by value. `show` marks one of them as pressed.
export function createChoices(labels, choose, ...before) {
  const buttons = Object.entries(labels).map(([value, label]) =>
    Object.assign(
      button(label, () => choose(value)),
      {value},
    ),
  );
  const root = element("div", "choices", ...before, ...buttons);
  root.dataset.control = "";
  const show = whenChanged((chosen) => {
    for (const each of buttons) each.ariaPressed = String(each.value === chosen);
  });
  return {root, show};
}
