// One detector's card: its idea, its equations, its caveats, and charts that the bench has no room for.
import {keepDrawn} from "explorer/kit/js/canvas.js";
import {button, element} from "explorer/kit/js/dom.js";
import {createCharts, explained, whenReplaced} from "explorer/tabs/novelty/pieces.js";

// Equations that share a line are parted, so that they can wrap.
function equationsIn(line) {
  const pieces = line.split(/,?\s*\\q?quad\s*/);
  const isWhole = (piece) =>
    piece.split(/\{|\\left\b|\\begin/).length === piece.split(/\}|\\right\b|\\end/).length;
  return pieces.every(isWhole) ? pieces : [line];
}

function typeset(tex) {
  const formula = element("div", "formula");
  window.katex.render(`\\displaystyle ${tex}`, formula, {output: "mathml", throwOnError: false});
  return formula;
}

// A long equation is set smaller, so that it is seen whole.
function fitFormulae(card) {
  for (const formula of card.querySelectorAll(".formula")) {
    formula.style.fontSize = "";
    if (formula.scrollWidth > formula.clientWidth + 2)
      formula.style.fontSize = `${(14.6 * formula.clientWidth) / formula.scrollWidth}px`;
  }
}

export function createCard({act}) {
  const [root, charts] = [element("section", "card detector-card"), createCharts()];
  [root.ariaLabel, root.dataset.panel] = ["The detector's card", "The detector's card"];
  const stopFitting = keepDrawn(root, () => fitFormulae(root));
  const build = whenReplaced(({key, title, stand_in, source, idea, equations, caveats}) => {
    const fail = button("Show where it fails", () => act("show_failure", key));
    const headings = Object.keys(caveats);
    const summary = explained(
      element("summary", "", headings.join(" · ")),
      "Where it departs from the survey, or goes beyond it.",
    );
    const remarks = headings.map((heading) =>
      element("p", "", element("b", "", `${heading}. `), caveats[heading]),
    );
    root.replaceChildren(
      element("h2", "", title, stand_in ? element("span", "badge", "stand-in") : ""),
      element("div", "note", source),
      element("p", "", idea),
      ...equations.map((line) => element("div", "formulae", ...equationsIn(line).map(typeset))),
      explained(fail, "Opens data that this detector gets wrong. Undo brings yours back."),
      charts.root,
      headings.length ? element("details", "", summary, ...remarks) : "",
    );
    fitFormulae(root);
  });
  return {
    root,
    show(card, ownCharts) {
      build(card);
      charts.show(ownCharts);
    },
    remove() {
      stopFitting();
      charts.remove();
    },
  };
}
