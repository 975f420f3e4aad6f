// What the section shows until a trace is opened.
import {button, element} from "explorer/kit/js/dom.js";

const GUIDE_STEPS = [
  [
    "Download the recorder.",
    "It is one Python file with no dependencies. Put it beside your code.",
  ],
  [
    "Record a run.",
    "A small model, a few hundred steps and a little noise bring most rules into " +
      "play. Cells alone will do, but synapses tell far more.",
  ],
  [
    "Open the trace here.",
    "You see which rules and values fit every step, whatever your random " +
      "generator drew. If none do, you get the causes by name, expected beside recorded.",
  ],
];

export function guide({usage, examples}, act) {
  const buttons = Object.entries(examples).map(([name, title]) =>
    button(title, () => act("open_example", name)),
  );
  const steps = GUIDE_STEPS.map(([what, how]) =>
    element("li", "", element("b", "", what), " ", how),
  );
  return element(
    "div",
    "card guide",
    element(
      "div",
      "",
      element("h2", "", "Which rules does your temporal memory follow?"),
      element("ol", "", ...steps),
      element("div", "choices", "No code at hand? Try an example:", ...buttons),
    ),
    Object.assign(element("pre", "", usage), {tabIndex: 0}),
  );
}
