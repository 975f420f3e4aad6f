// What covers a stage until its first frame, and during work that takes a while.
import {button, element} from "explorer/kit/js/dom.js";

const STARTING = "Starting the model… On the very first start its kernels are compiled, which takes up to half a minute.";

export function createBusy(onCancel) {
  const [doing, bar, cancel] = [element("div", "", STARTING), element("progress"), button("Cancel", onCancel)];
  const root = element("div", "busy", doing, bar, cancel);
  root.setAttribute("role", "status");
  cancel.hidden = true;
  return {
    root,
    show(progress) {
      root.hidden = !progress;
      if (progress) [doing.textContent, bar.value, cancel.hidden] = [`${progress[0]}…`, progress[1], false];
    },
  };
}
