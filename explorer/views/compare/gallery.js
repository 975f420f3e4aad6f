import {element} from "explorer/kit/js/dom.js";

export function render({model}) {
  const root = element("div", "", model.get_child("cards"));
  root.addEventListener("click", (event) => {
    const button = event.composedPath().find((node) => node instanceof HTMLButtonElement);
    if (button) model.send_msg({[button.name]: button.value});
  });
  return root;
}
