// A segment's life: its chart, which HoloViews draws, beside the list of its changes.
import {button, element, whenChanged} from "explorer/kit/js/dom.js";

// It is hidden until `show` is given a `LifeText` of life.py.
export function createLife({act, still, recorded}) {
  const [title, heading, lines] = [element("b"), element("b"), element("div", "lines")];
  const top = element(
    "div",
    "life-top",
    title,
    button("Every change as CSV", () => act("save_life")),
    button("Back to the cells", () => act("close_life")),
  );
  const chart = element("div", "life-chart", ...(recorded ? [] : [still("life")]));
  const root = element("div", "card life", top, chart, element("div", "life-list", heading, lines));
  root.hidden = true;
  return {
    root,
    show: whenChanged((life) => {
      root.hidden = !life;
      [title.textContent, heading.textContent, lines.textContent] = [
        life?.title,
        life?.heading,
        life?.lines.join("\n"),
      ];
    }),
  };
}
