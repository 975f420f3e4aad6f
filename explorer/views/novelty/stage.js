import {createBusy} from "explorer/views/busy.js";
import {button, element} from "explorer/kit/js/dom.js";
import {receiveFrames} from "explorer/kit/js/frames.js";
import {createNoveltyBoard} from "explorer/views/novelty/board.js";
import {createCard, createSide} from "explorer/views/novelty/sheets.js";

// Work that ends sooner after its gesture shows no progress. The toolbar's gestures get the least.
const [QUIET_MILLISECONDS, LEAST_QUIET] = [230, 60];

// While one gesture is unanswered, the next ones wait, and a later value replaces an earlier one.
// `kept` true joins the values with commas instead, and "each" sends every one by itself.
function createOutbox(post) {
  const waiting = new Map();
  let [sent, heard] = [0, 0];
  const flush = () => {
    waiting.forEach((message) => post({n: ++sent, ...message}));
    waiting.clear();
  };
  return {
    isCaughtUp: () => heard >= sent && !waiting.size,
    send(bench, name, text = "", kept = false) {
      const before = waiting.get(name);
      if (before && kept === "each") flush();
      waiting.delete(name);
      waiting.set(name, {bench, do: name, text: before && kept === true ? `${before.text},${text}` : text});
      if (heard >= sent) flush();
    },
    hear(number) {
      [heard, sent] = [number, Math.max(sent, number)];
      if (heard >= sent) flush();
    },
  };
}

export function render({model}) {
  let [parts, painted, askedAt, unanswered] = [{}, 0, 0, 0];
  const outbox = createOutbox((message) => model.send_msg(message));
  const send = (...gesture) => {
    outbox.send(parts.view.bench, ...gesture);
    [root.dataset.settled, askedAt] = [false, performance.now()];
    // A busy worker may not even say that it is busy in time.
    unanswered ||= setTimeout(() => busy.root.hidden && showProgress(["Working", 0], 0), QUIET_MILLISECONDS);
  };
  const showProgress = (progress, quiet) => {
    if (busy.root.hidden) busy.root.style.animationDuration = `${quiet}ms`;
    busy.show(progress);
  };
  const [board, side, card] = [createNoveltyBoard(send, outbox.isCaughtUp), createSide(model.get_child("upload"), send), createCard(send)];
  const busy = createBusy(() => send("cancel"));
  const stopped = element("div", "busy", "Stopped before the end.", button("Go on", () => send("resume")));
  const root = element("div", "playground", side.root, board.root, card.root);
  board.root.append(busy.root, stopped);
  side.root.hidden = card.root.hidden = stopped.hidden = true;
  busy.root.firstChild.textContent = "Loading the detectors…";

  model.send_msg({fresh: true});
  receiveFrames(model, (frame) => {
    parts = Object.fromEntries(frame.names.map((name) => [name, name in frame.parts ? frame.parts[name] : parts[name]]));
    const {status, view} = parts;
    outbox.hear(status.heard);
    const caughtUp = outbox.isCaughtUp();
    side.show(parts, caughtUp);
    card.show(parts, caughtUp);
    board.show(parts);
    clearTimeout(unanswered);
    unanswered = 0;
    showProgress(status.playing ? null : status.doing, Math.max(LEAST_QUIET, askedAt + QUIET_MILLISECONDS - performance.now()));
    stopped.hidden = !status.stopped || Boolean(status.doing);
    const ready = caughtUp && !status.doing;
    Object.assign(root.dataset, {bench: view.bench, step: view.step, frame: ++painted, ready, settled: ready && status.settled});
  });
  model.on("remove", () => [board, card].forEach(({remove}) => remove()));
  return root;
}
