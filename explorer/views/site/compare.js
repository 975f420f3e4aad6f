import {shadowed} from "explorer/kit/js/dom.js";
import {createDifference} from "explorer/views/compare/difference-card.js";
import {createFinding} from "explorer/views/compare/finding-card.js";
import {rowOf, withCurves} from "explorer/views/site/views.js";

window.recordedViews.compare = (options) => {
  const [difference, finding] = [createDifference(), createFinding()];
  const row = rowOf(
    shadowed("view boxed", options.styles.difference, difference.root),
    shadowed("view boxed", options.styles.finding, finding.root));
  const whole = withCurves(row, options);
  return {
    roots: whole.roots,
    show(frame) {
      difference.show(frame);
      finding.show(frame.finding);
      whole.show(frame.curves);
    },
  };
};
