import {createBusy} from "explorer/views/busy.js";
import {button, element} from "explorer/kit/js/dom.js";
import {receiveFrames} from "explorer/kit/js/frames.js";
import {createSeriesBoard} from "explorer/views/series/board.js";

export function render({model}) {
  const send = (message) => model.send_msg(message);
  const [board, busy] = [createSeriesBoard(send), createBusy(() => send({press: "cancel"}))];
  const unlinked = Object.assign(element("div", "advice", "A link cannot hold your table. ",
    button("Save the experiment", () => send({press: "save"}))), {hidden: true});
  board.addNote(unlinked);
  board.root.append(busy.root);
  const [arrange, showOverview] = [() => board.arrange(model.hidden_parts), () => board.showOverview(JSON.parse(model.overview))];
  model.on("hidden_parts", arrange);
  model.on("overview", showOverview);
  arrange();
  showOverview();
  receiveFrames(model, (frame) => {
    busy.show(frame.progress);
    if (frame.progress) return;
    unlinked.hidden = !frame.unlinked;
    board.show(frame);
  });
  model.on("remove", board.remove);
  return board.root;
}
