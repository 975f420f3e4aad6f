import {receiveFrames} from "explorer/kit/js/frames.js";
import {createDifference} from "explorer/views/compare/difference-card.js";

export function render({model}) {
  const difference = createDifference((message) => model.send_msg(message));
  receiveFrames(model, difference.show);
  model.on("remove", difference.remove);
  return difference.root;
}
