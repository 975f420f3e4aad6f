import {element, whenChanged} from "explorer/kit/js/dom.js";
import {receiveFrames} from "explorer/kit/js/frames.js";
import {createSceneBoard} from "explorer/views/dynamics/board.js";

const WAITING = "Getting ready. The very first use compiles the models, which can take half a minute.";

function equation([tex, source]) {
  const formula = element("span");
  window.katex.render(tex, formula, {output: "mathml"});
  const numbered = /^\d/.test(source) ? `eq. ${source}` : source;
  return element("div", "equation", formula, element("span", "note", numbered));
}

export function render({model}) {
  const board = createSceneBoard(model.get_child("strips"), (message) => model.send_msg(message));
  const [equations, waiting] = [element("div", "card equations"), element("div", "waiting", WAITING)];
  board.root.append(equations, waiting);
  const showEquations = whenChanged((all) => equations.replaceChildren(...all.map(equation)));
  let [awaited, painted] = [null, 0];

  model.on("msg:custom", (message) => {
    if (message.awaited) [awaited, waiting.hidden] = [message.awaited, false];
  });
  receiveFrames(model, (frame) => {
    if ([null, frame.marks.bench].includes(awaited)) [awaited, waiting.hidden] = [null, true];
    equations.hidden = !frame.equations.length || !model.show_equations;
    showEquations(frame.equations);
    board.show(frame);
    Object.assign(board.root.dataset, frame.marks, {frame: ++painted});
  });
  model.on("remove", board.remove);
  return board.root;
}
