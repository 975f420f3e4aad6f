// What the panel shows until a trace is opened.
import {element} from "explorer/kit/js/dom.js";

const GUIDE_STEPS = [
  ["Download the recorder.", "It is one Python file with no dependencies. Put it beside your code."],
  ["Record a run.", "A small model, a few hundred steps and a little noise bring most rules into "
    + "play. Cells alone will do, but synapses tell far more."],
  ["Open the trace here.", "You see which rules and values fit every step, whatever your random "
    + "generator drew. If none do, you get the causes by name, expected beside recorded."],
];

export function guide(code) {
  const steps = GUIDE_STEPS.map(([what, how]) => element("li", "", element("b", "", what), " ", how));
  return element("div", "card guide",
    element("div", "",
      element("h2", "", "Which rules does your temporal memory follow?"),
      element("ol", "", ...steps),
      element("p", "muted", "No code at hand? Try one of the examples above.")),
    element("pre", "", code));
}
