// What monkey.py asks of a page: where a hand could act, and what the page shows.
window.monkey = (() => {
  const CONTROLS =
    "button, [role=tab], [role=combobox], [role=option], [role=menuitem], [role=button]," +
    " input:not([type=file]):not([aria-hidden=true]), textarea:not([aria-hidden=true]), select, summary," +
    " canvas, svg[role], [tabindex='0']";

  function* within(root) {
    for (const node of root.querySelectorAll("*")) {
      yield node;
      if (node.shadowRoot) yield* within(node.shadowRoot);
    }
  }

  const nameOf = (node) =>
    (
      node.getAttribute("aria-label") ||
      node.labels?.[0]?.textContent ||
      node.getRootNode().getElementById(node.getAttribute("aria-labelledby"))?.textContent ||
      node.textContent ||
      node.tagName
    ).trim();

  function isOnTop(node, {x, y, width, height}) {
    const top = node.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
    return top && (node.contains(top) || node.parentElement?.contains(top));
  }

  const shown = (selector) =>
    [...within(document)].filter((node) => node.matches(selector) && node.checkVisibility());
  return {
    targets: () =>
      shown(CONTROLS).flatMap((node) => {
        const box = node.getBoundingClientRect();
        if (node.disabled || !box.width || !isOnTop(node, box)) return [];
        const kind = node.matches(
          "textarea, input[type=text], input[type=number], input:not([type])",
        )
          ? "text"
          : node.matches("canvas, input[type=range]")
            ? "surface"
            : node.matches("select")
              ? "select"
              : "button";
        return [
          {kind, name: nameOf(node).slice(0, 40), box: [box.x, box.y, box.width, box.height]},
        ];
      }),
    busy: () => shown("progress, [role=progressbar]").length > 0,
    // Each picture's step and account, and each slider's and switch's value.
    state: () =>
      Object.fromEntries([
        ...shown("canvas[data-step]").map((node, i) => [
          `picture ${i}`,
          `${node.dataset.step} ${nameOf(node)}`,
        ]),
        ...shown("input[type=range]").map((node) => [nameOf(node), node.value]),
        ...shown("input[type=checkbox]").map((node) => [nameOf(node), node.checked]),
      ]),
  };
})();
