import {shadowed} from "../dom.js";
import {createSeriesBoard} from "../series/board.js";
import {rowOf} from "./views.js";

window.recordedViews.data = ({styles, controls}) => {
  const board = createSeriesBoard();
  board.arrange(["errors", "explanations", "inside"].filter((name) => !controls.includes(name)));
  return {roots: [rowOf(shadowed("view", styles.series, board.root))], show: board.show};
};
