// The view of a tab that has no view.js. Its frame has a `chart`, and a `caption` to go over it.
import {createChart} from "explorer/kit/js/chart.js";
import {element} from "explorer/kit/js/dom.js";

/** @import {Chart} from "explorer/kit/js/chart-types.d.ts" */
/** @import {View} from "explorer/kit/js/view-types.d.ts" */

/** @returns {View<{chart: Chart, caption?: string}>} */
export function createView() {
  const [caption, chart] = [element("p"), createChart({zoom: true})];
  const root = element("div", "card chart-view", caption, chart.root);
  root.dataset.panel = "Chart";
  return {
    root,
    show(frame) {
      caption.textContent = frame.caption ?? "";
      chart.show(frame.chart);
    },
    remove: chart.remove,
  };
}
