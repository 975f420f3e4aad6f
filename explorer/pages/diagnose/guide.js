// What the panel shows until a trace is opened.
import {element} from "../../views/canvas.js";

const GUIDE_CODE = `from htm_recorder import Recorder

with Recorder("trace.json.gz", columns=2048, cells_per_column=32,
              activation_threshold=13, matching_threshold=10, max_new_synapses=20,
              initial_permanence=0.21, connected_permanence=0.5,
              increment=0.1, decrement=0.1, punishment=0.0,
              max_segments_per_cell=255, max_synapses_per_segment=255) as recorder:
    for sequence in sequences:
        memory.reset()
        recorder.reset()
        for columns in sequence:
            memory.compute(columns)
            recorder.step(columns, memory.active, memory.winners, memory.predictive,
                          segments=[(s.cell, s.synapses) for s in memory.segments])`;

const GUIDE_STEPS = [
  ["Download the recorder.", "It is one Python file with no dependencies. Put it beside your code."],
  ["Record a run.", "A small model, a few hundred steps and a little noise bring most rules into "
    + "play. Cells alone will do, but synapses tell far more."],
  ["Open the trace here.", "You see which rules and values fit every step, whatever your random "
    + "generator drew. If none do, you see each step that goes wrong, expected beside recorded."],
];

export function guide() {
  const steps = GUIDE_STEPS.map(([what, how]) => element("li", "", element("b", "", what), " ", how));
  return element("div", "card guide",
    element("div", "",
      element("h2", "", "Which rules does your temporal memory follow?"),
      element("ol", "", ...steps),
      element("p", "muted", "No code at hand? Try one of the examples above.")),
    element("pre", "", GUIDE_CODE));
}
