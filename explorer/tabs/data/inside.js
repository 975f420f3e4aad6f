// One row's way through the model: the encoders' bits, the pooler's columns, and the memory's cells.
import {createCells} from "explorer/kit/cells/cells.js";
import {createInspector} from "explorer/kit/cells/inspector.js";
import {blank, keepDrawn, themeColours, write} from "explorer/kit/js/canvas.js";
import {element} from "explorer/kit/js/dom.js";

function drawBits(canvas, fields) {
  const {pen, width, height} = blank(canvas);
  const colours = themeColours();
  if (!fields.length)
    write(pen, "The encoders have no bits for this row.", 0, height / 2, {colour: colours.muted});
  fields.forEach(({name, size, bits}, i) => {
    const [left, room] = [(i * (width + 10)) / fields.length, (width + 10) / fields.length - 10];
    write(pen, `${name}: ${bits.length} of ${size} bits`, left, 8, {fit: room});
    pen.fillStyle = colours.empty;
    pen.fillRect(left, 17, room, height - 19);
    pen.fillStyle = colours.ink;
    for (const bit of bits)
      pen.fillRect(left + (bit * room) / size, 17, Math.max(1, room / size), height - 19);
  });
}

// `reasons` stands beside the cells until one is chosen, and the inspector takes its place.
export function createInside(host, reasons) {
  const [flow, bits] = [element("ol", "flow"), element("canvas", "bits")];
  const [cells, inspector] = [createCells(host), createInspector(host)];
  const card = element("div", "card stages", flow, bits, cells.root, cells.legend);
  card.dataset.panel = "Inside the model";
  flow.ariaLabel = "This row's way through the model";
  if (!host.recorded)
    reasons.append(element("p", "note", "Click any cell to see why it did or did not fire."));
  let fields = [];
  const undo = [keepDrawn(bits, () => drawBits(bits, fields)), cells.remove, inspector.remove];
  return {
    root: element("div", "pane inside", card, inspector.root, reasons),
    show(shown) {
      fields = shown.fields;
      flow.replaceChildren(
        ...shown.flow.map(([stage, state]) =>
          element("li", "", element("b", "", stage), " ", state),
        ),
      );
      [inspector.root.hidden, reasons.hidden] = [!shown.inspector, Boolean(shown.inspector)];
      drawBits(bits, fields);
      cells.show(shown.scene, "The pooler's active columns, and the memory's cells in them");
      inspector.show(shown.inspector);
    },
    remove() {
      for (const each of undo) each();
    },
  };
}
