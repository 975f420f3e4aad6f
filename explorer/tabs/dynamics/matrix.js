// A `Matrix` of scene.py, as a table of buttons.
import {element} from "explorer/kit/js/dom.js";

export function createMatrix(report) {
  const box = Object.assign(element("div", "card matrix"), {hidden: true});
  const headings = (texts) => element("tr", "", ...texts.map((text) => element("th", "", text)));

  function show(matrix) {
    box.hidden = !matrix;
    if (!matrix) return;
    const {title, corner, columns, rows, cells, chosen, totals, colour, note} = matrix;
    const hadFocus = box.matches(":focus-within");
    const cell = ([text, small, level], row, column) => {
      const button = element("button", "", text, element("small", "", small));
      button.style.background = `color-mix(in srgb, var(--${colour}) ${Math.round(45 * level)}%, var(--page))`;
      button.setAttribute(
        "aria-label",
        `${rows[row]}, ${columns[column]}: ${text} ${small}`.trim(),
      );
      button.setAttribute("aria-pressed", String(row === chosen[0] && column === chosen[1]));
      button.onclick = () => report({row, column});
      return element("td", "", button);
    };
    const body = cells.map((line, row) =>
      element(
        "tr",
        "",
        element("th", "", rows[row]),
        ...line.map((each, column) => cell(each, row, column)),
      ),
    );
    const table = element(
      "table",
      "",
      element("thead", "", headings([corner, ...columns])),
      element("tbody", "", ...body),
      totals.length ? element("tfoot", "", headings(totals)) : "",
    );
    box.replaceChildren(element("b", "", title), table, element("div", "note", note));
    if (hadFocus) table.querySelectorAll("button")[chosen[0] * columns.length + chosen[1]]?.focus();
  }
  return {box, show};
}
