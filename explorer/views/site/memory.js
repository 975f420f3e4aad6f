import {element, shadowed} from "explorer/kit/js/dom.js";
import {createBoard} from "explorer/views/memory/board.js";
import {createInspector} from "explorer/views/memory/inspector.js";
import {withCurves} from "explorer/views/site/views.js";

window.recordedViews.memory = (options) => {
  const [board, inspector] = [createBoard(), createInspector()];
  inspector.root.hidden = !options.controls.includes("inspector");
  const scenery = element("div", "scenery", board.root, inspector.root);
  const whole = withCurves(shadowed("view", options.styles.memory, scenery), options);
  return {
    roots: whole.roots,
    show(frame) {
      inspector.show(frame.inspector);
      board.show(frame);
      whole.show(frame.curves);
    },
  };
};
