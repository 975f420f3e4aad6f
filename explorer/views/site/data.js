import {shadowed} from "explorer/kit/js/dom.js";
import {createSeriesBoard} from "explorer/views/series/board.js";
import {rowOf} from "explorer/views/site/views.js";

window.recordedViews.data = ({styles, controls}) => {
  const board = createSeriesBoard();
  board.arrange(["errors", "explanations", "inside"].filter((name) => !controls.includes(name)));
  return {roots: [rowOf(shadowed("view", styles.series, board.root))], show: board.show};
};
