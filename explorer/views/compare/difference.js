import {receiveFrames} from "../frames.js";
import {createDifference} from "./difference-card.js";

export function render({model}) {
  const difference = createDifference((message) => model.send_msg(message));
  receiveFrames(model, difference.show);
  model.on("remove", difference.remove);
  return difference.root;
}
