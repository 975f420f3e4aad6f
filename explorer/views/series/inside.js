// One row's way through the model: the encoders' bits, the pooler's columns, and the memory's cells.
import {blank, keepDrawn, themeColours, write} from "explorer/kit/js/canvas.js";
import {element, whenChanged} from "explorer/kit/js/dom.js";
import {createGrid, legendOf, marksIn} from "explorer/kit/cells/grid.js";
import {createInspector} from "explorer/views/memory/inspector.js";

function drawBits(canvas, fields) {
  const {pen, width, height} = blank(canvas);
  const colours = themeColours();
  if (!fields.length) write(pen, "The encoders have no bits for this row.", 0, height / 2, {colour: colours.muted});
  fields.forEach(({name, size, bits}, i) => {
    const [left, room] = [i * (width + 10) / fields.length, (width + 10) / fields.length - 10];
    write(pen, `${name}: ${bits.length} of ${size} bits`, left, 8, {fit: room});
    pen.fillStyle = colours.empty;
    pen.fillRect(left, 17, room, height - 19);
    pen.fillStyle = colours.ink;
    for (const bit of bits) pen.fillRect(left + bit * room / size, 17, Math.max(1, room / size), height - 19);
  });
}

// `reasons` stands beside the cells until one is chosen, and the inspector takes its place.
export function createInside(send, reasons) {
  const [bits, cells, legend] = [element("canvas", "bits"), element("canvas"), element("div", "legend")];
  cells.setAttribute("role", "img");
  cells.setAttribute("aria-label", "The pooler's active columns, and the memory's cells in them");
  const [grid, inspector] = [createGrid(cells, {onPick: send}), createInspector(send)];
  const showLegend = whenChanged(([names]) => legend.replaceChildren(...legendOf(names)));
  const flow = element("ol", "flow");
  flow.setAttribute("aria-label", "This row's way through the model");
  if (send) reasons.append(element("p", "muted", "Click any cell to see why it did or did not fire."));
  let shown;
  const drawAround = () => {
    if (!shown) return;
    drawBits(bits, shown.fields);
    showLegend([marksIn(shown.scene), themeColours().ink]);
  };
  const undo = [keepDrawn(bits, drawAround), grid.remove, inspector.remove];
  return {
    root: element("div", "pane", element("div", "card board", flow, bits, element("div", "room", cells), legend), inspector.root, reasons),
    show(next) {
      shown = next;
      flow.replaceChildren(...shown.flow.map(([stage, state]) => element("li", "", element("b", "", stage), " ", state)));
      [inspector.root.hidden, reasons.hidden] = [!shown.inspector, Boolean(shown.inspector)];
      drawAround();
      grid.show(shown.scene);
      inspector.show(shown.inspector);
    },
    remove: () => undo.forEach((each) => each()),
  };
}
