import {createBusy} from "explorer/views/busy.js";
import {button, element, whenChanged} from "explorer/kit/js/dom.js";
import {receiveFrames} from "explorer/kit/js/frames.js";
import {createBoard} from "explorer/views/memory/board.js";
import {createInspector} from "explorer/views/memory/inspector.js";

export function render({model}) {
  const send = (message) => model.send_msg(message);
  const [board, inspector] = [createBoard(send), createInspector(send)];

  const symbols = element("span", "symbols");
  const typed = Object.assign(element("input"), {placeholder: "or type, then Enter", maxLength: 200});
  typed.setAttribute("aria-label", "Symbols to feed");
  typed.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    send({typed: typed.value});
    typed.value = "";
  };
  const pin = button("Pin", () => send({press: "pin"}));
  pin.title = "Keep this view beside the ones that follow";
  const unlinked = element("div", "advice", "This run is too large for a link. Only this browser tab can reopen it. ",
    button("Save it as a file", () => send({press: "save"})));
  unlinked.hidden = true;
  const feeding = element("span", "feeding", "Feed next", symbols, typed);
  board.root.append(element("div", "feed", feeding, pin), unlinked);
  const arrange = () => Object.entries({feed: feeding, pin, inspector: inspector.root})
    .forEach(([name, part]) => { part.hidden = model.hidden_parts.includes(name); });
  model.on("hidden_parts", arrange);
  arrange();
  const showSymbols = whenChanged((names) =>
    symbols.replaceChildren(...names.map((symbol) => button(symbol, () => send({symbol})))));

  const busy = createBusy(() => send({press: "cancel"}));
  board.root.append(busy.root);

  receiveFrames(model, (frame) => {
    busy.show(frame.progress);
    if (frame.progress) return;
    unlinked.hidden = !frame.unlinked;
    pin.textContent = frame.pin ? "Unpin" : "Pin";
    showSymbols(frame.symbols);
    inspector.show(frame.inspector);
    board.show(frame);
  });
  model.on("remove", () => [board, inspector].forEach((part) => part.remove()));
  return element("div", "scenery", board.root, inspector.root);
}
