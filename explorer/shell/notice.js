import {element} from "explorer/kit/js/dom.js";

export function render({model}) {
  const text = element("span");
  const close = element("button", "", "Close");
  const box = element("div", "toast", text, close);
  box.setAttribute("role", "alert");
  let timer;
  const show = () => {
    text.textContent = model.text;
    box.hidden = !model.text;
    clearTimeout(timer);
    timer = setTimeout(
      () => {
        box.hidden = true;
      },
      3000 + 150 * model.text.length,
    );
  };
  close.onclick = () => {
    box.hidden = true;
  };
  model.on(["text", "count"], show);
  show();
  return box;
}
