// What the tabs' recorded views share. Each tab's script adds its own to `window.recordedViews`.
import {createCurves} from "explorer/views/curve-chart.js";
import {element, shadowed} from "explorer/kit/js/dom.js";

window.recordedViews ??= {};

// The view, over the run's curves if the lesson shows them. Its scrubber calls `seek` with a step.
export function withCurves(view, {styles, controls, seek}) {
  if (!controls.includes("curves")) return {roots: [view], show() {}};
  const curves = createCurves(seek);
  return {roots: [view, shadowed("view boxed low", styles.curves, curves.root)], show: curves.show};
}

export const rowOf = (...views) => element("div", "row", ...views);
