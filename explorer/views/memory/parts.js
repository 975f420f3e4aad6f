import {element} from "../canvas.js";

export function button(label, onclick) {
  return Object.assign(element("button", "", label), {onclick});
}

// Rebuilding elements at every frame would be slow, and would take a button from under the hand.
export function whenChanged(show) {
  let last;
  return (value) => {
    const text = JSON.stringify(value);
    if (text !== last) show(value);
    last = text;
  };
}
