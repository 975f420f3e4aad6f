import {shadowed} from "explorer/kit/js/dom.js";
import {createNoveltyBoard} from "explorer/views/novelty/board.js";
import {rowOf} from "explorer/views/site/views.js";

window.recordedViews.novelty = ({styles}) => {
  const board = createNoveltyBoard(() => {}, () => true);
  const view = shadowed("view", styles.novelty, board.root);
  view.style.display = "flex";
  return {roots: [rowOf(view)], show: board.show};
};
