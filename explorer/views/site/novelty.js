import {shadowed} from "../dom.js";
import {createNoveltyBoard} from "../novelty/board.js";
import {rowOf} from "./views.js";

window.recordedViews.novelty = ({styles}) => {
  const board = createNoveltyBoard(() => {}, () => true);
  const view = shadowed("view", styles.novelty, board.root);
  view.style.display = "flex";
  return {roots: [rowOf(view)], show: board.show};
};
