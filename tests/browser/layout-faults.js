// What is wrong with a page's layout, as a list of sentences. It looks into shadow roots.
(picture, least) => {
  const FLOATING =
    ".toast, .tip, .chart-tip, .busy, .tour, [role=tooltip], math, style, script, option";
  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;
  const faults = [];
  const words = []; // Each with its box, and the element that it scrolls with.

  const cut = (a, b) => ({
    left: Math.max(a.left, b.left),
    right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top),
    bottom: Math.min(a.bottom, b.bottom),
  });

  function note(text, rect, place) {
    const box = cut(rect, place.clip);
    if (box.right - box.left < 2 || box.bottom - box.top < 2) return;
    if (box.left < -1 || box.right > place.edge + 1) faults.push(`“${text}” is off the side`);
    words.push({text, box, scroller: place.scroller});
  }

  function visit(node, place) {
    if (node.nodeType === Node.TEXT_NODE) {
      if (!node.data.trim()) return;
      const range = document.createRange();
      range.selectNodeContents(node);
      for (const rect of range.getClientRects()) note(node.data.trim().slice(0, 40), rect, place);
      return;
    }
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches(FLOATING)) return;
    const style = getComputedStyle(node);
    if (style.display === "none" || style.opacity === "0" || style.visibility === "hidden") return;
    if (node.parentElement?.matches("details:not([open])") && !node.matches("summary")) return;
    const box = node.getBoundingClientRect();
    let inner = place;
    if (/auto|scroll/.test(style.overflowY) && style.overflowX === "hidden") {
      inner = {...place, scroller: node, edge: Math.min(place.edge, box.right)};
    } else if (/auto|scroll/.test(style.overflowX) && node.scrollWidth > node.clientWidth + 1) {
      // What scrolls sideways by design may reach past its box. A whole page may not.
      if (box.height > 0.8 * innerHeight && box.width > 0.9 * innerWidth)
        faults.push("The page scrolls sideways");
      inner = {
        ...place,
        scroller: node,
        clip: cut(place.clip, {...box.toJSON(), top: -1e9, bottom: 1e9}),
      };
    } else if (/auto|scroll/.test(style.overflowY)) {
      inner = {...place, scroller: node};
    } else if (
      style.overflowX !== "visible" &&
      style.display !== "contents" &&
      box.height < 0.8 * innerHeight
    ) {
      inner = {...place, clip: cut(place.clip, box)};
    }
    if (node.matches("canvas") && box.width) {
      if (cut(box, place.clip).right > place.edge + 1) faults.push("A canvas is off the side");
      const scale = box.width / node.width;
      for (const {text, left, top, width, height} of node.words ?? []) {
        const rect = new DOMRect(
          box.left + scale * left,
          box.top + scale * top,
          scale * width,
          scale * height,
        );
        note(text, rect, {...place, clip: cut(place.clip, box)});
      }
    }
    for (const child of (node.shadowRoot ?? node).childNodes) visit(child, inner);
  }

  for (let node = picture; node; node = parentOf(node)) node.scrollTop = 0;
  visit(document.body, {
    clip: {left: -1e9, right: 1e9, top: -1e9, bottom: 1e9},
    edge: innerWidth,
    scroller: null,
  });

  // A line's box is higher than its letters, so boxes may overlap a little.
  words.forEach((a, i) => {
    for (const b of words.slice(i + 1)) {
      const both = cut(a.box, b.box);
      const lower = Math.min(a.box.bottom - a.box.top, b.box.bottom - b.box.top);
      if (
        a.scroller === b.scroller &&
        a.text !== b.text &&
        both.right - both.left > 2 &&
        both.bottom - both.top > 0.4 * lower
      ) {
        faults.push(`“${a.text}” is printed over “${b.text}”`);
      }
    }
  });

  const whole = picture.getBoundingClientRect();
  let seen = cut(whole, {left: 0, right: innerWidth, top: 0, bottom: innerHeight});
  for (let node = parentOf(picture); node; node = parentOf(node)) {
    if (getComputedStyle(node).overflowY !== "visible")
      seen = cut(seen, node.getBoundingClientRect());
  }
  if (whole.height < least) faults.push(`The picture is ${Math.round(whole.height)} px high`);
  if (seen.bottom - seen.top < least / 2)
    faults.push(`${Math.round(seen.bottom - seen.top)} px of the picture show without scrolling`);
  return [...new Set(faults)];
};
