// One step: the tape, the sentence, the cells and the legend. The replay file draws with this too.
import {keepDrawn, themeColours} from "explorer/kit/js/canvas.js";
import {element, whenChanged} from "explorer/kit/js/dom.js";
import {createGrid, legendOf, marksIn} from "explorer/kit/cells/grid.js";
import {drawTape} from "explorer/views/memory/tape.js";

export function createBoard(onPick) {
  const [tape, cells, pinned] = [element("canvas", "tape"), element("canvas"), element("canvas")];
  const [sentence, advice, legend] = [element("div", "sentence"), element("div", "advice"), element("div", "legend")];
  const [caption, pinnedCaption] = [element("div", "caption"), element("div", "caption")];
  const pinnedHalf = element("div", "half pinned", pinnedCaption, element("div", "room", pinned));
  const halves = element("div", "halves", pinnedHalf, element("div", "half", caption, element("div", "room", cells)));
  cells.setAttribute("role", "img");
  pinnedHalf.hidden = advice.hidden = true;
  const [grid, pinnedGrid] = [createGrid(cells, {onPick}), createGrid(pinned, {onPick})];
  const showLegend = whenChanged(([names]) => legend.replaceChildren(...legendOf(names)));
  const showPinned = whenChanged(pinnedGrid.show);
  let frame;

  function drawAround() {
    if (!frame) return;
    showLegend([marksIn(frame.scene), themeColours().ink]);
    drawTape(tape, frame);
  }

  const undo = [keepDrawn(tape, drawAround), grid.remove, pinnedGrid.remove];
  return {
    root: element("div", "card board", tape, sentence, advice, halves, legend),
    show(next) {
      frame = next;
      sentence.textContent = frame.sentence;
      advice.textContent = frame.advice ?? "";
      advice.hidden = !frame.advice;
      pinnedHalf.hidden = caption.hidden = !frame.pin;
      if (frame.pin) [pinnedCaption.textContent, caption.textContent] = [frame.pin.caption, `Now · ${frame.pin.now}`];
      showPinned(frame.pin?.scene);
      drawAround();
      grid.show(frame.scene);
      cells.setAttribute("aria-label", frame.sentence);
      Object.assign(cells.dataset, {step: frame.step, phase: frame.phase});
    },
    remove: () => undo.forEach((each) => each()),
  };
}
