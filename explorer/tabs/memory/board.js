// One step: the tape, the sentence, the cells and the legend. The replay file draws with this too.
import {createCells} from "explorer/kit/cells/cells.js";
import {keepDrawn} from "explorer/kit/js/canvas.js";
import {element, whenChanged} from "explorer/kit/js/dom.js";
import {drawRanking, drawTape} from "explorer/tabs/memory/tape.js";

// `footer` goes under the legend.
export function createBoard(host, ...footer) {
  const feed = (symbol) => host.act("feed_symbol", symbol);
  const [cells, pinned] = [createCells(host, feed), createCells(host, feed)];
  const [tape, ranking] = [element("canvas", "tape"), element("canvas", "ranking")];
  const [sentence, advice] = [element("div", "sentence"), element("div", "advice")];
  const [caption, pinnedCaption] = [element("div", "caption"), element("div", "caption")];
  const pinnedHalf = element("div", "half pinned", pinnedCaption, pinned.root);
  const halves = element("div", "halves", pinnedHalf, element("div", "half", caption, cells.root));
  const parts = element(
    "div",
    "step",
    tape,
    ranking,
    sentence,
    halves,
    element("div", "under", advice, cells.legend, ...footer),
  );
  const root = element("div", "card board", parts);
  root.dataset.panel = "The cells";
  pinnedHalf.hidden = advice.hidden = true;
  const showPinned = whenChanged(([scene, words]) => scene && pinned.show(scene, words));
  let frame;

  function drawAround() {
    if (!frame) return;
    tape.dataset.symbol = drawTape(tape, frame);
    drawRanking(ranking, frame);
  }

  const undo = [keepDrawn(tape, drawAround), cells.remove, pinned.remove];
  return {
    root,
    show(next) {
      frame = next;
      sentence.textContent = frame.sentence;
      advice.textContent = frame.advice ?? "";
      advice.hidden = !frame.advice;
      pinnedHalf.hidden = caption.hidden = !frame.pin;
      if (frame.pin)
        [pinnedCaption.textContent, caption.textContent] = [
          frame.pin.caption,
          `Now · ${frame.pin.now}`,
        ];
      halves.classList.toggle("magnified", Boolean(frame.scene.overview));
      showPinned([frame.pin?.scene, frame.pin?.caption]);
      drawAround();
      cells.show(frame.scene, frame.sentence);
      Object.assign(cells.canvas.dataset, {step: frame.step, phase: frame.phase});
    },
    remove() {
      for (const each of undo) each();
    },
  };
}
