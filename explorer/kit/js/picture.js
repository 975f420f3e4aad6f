// Paints a part of the page onto one canvas: its boxes, text, canvases and SVG drawings.
// Panel nests shadow roots many levels deep, and no browser offers a screenshot to a page.

const childrenOf = (node) => [...(node.shadowRoot ?? node).childNodes];

export function findVisible(selector, node = document.body) {
  if (node.matches?.(selector) && node.checkVisibility()) return node;
  for (const child of childrenOf(node)) {
    const found = findVisible(selector, child);
    if (found) return found;
  }
  return null;
}

function paintText(pen, node) {
  const parent = node.parentElement ?? node.getRootNode().host;
  const style = getComputedStyle(parent);
  pen.font = `${style.fontStyle} ${style.fontWeight} ${parseFloat(style.fontSize) * (parent.currentCSSZoom || 1)}px ${style.fontFamily}`;
  pen.fillStyle = style.color;
  const range = document.createRange();
  for (const word of node.data.matchAll(/\S+/g)) {
    range.setStart(node, word.index);
    range.setEnd(node, word.index + word[0].length);
    const box = range.getBoundingClientRect();
    pen.fillText(word[0], box.left, box.top + pen.measureText(word[0]).fontBoundingBoxAscent);
  }
}

async function imageOfSvg(svg) {
  const copy = svg.cloneNode(true);
  const copies = [copy, ...copy.querySelectorAll("*")];
  [svg, ...svg.querySelectorAll("*")].forEach((original, i) => {
    const style = getComputedStyle(original);
    for (const name of ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity",
      "stroke-dasharray", "opacity", "font", "text-anchor", "dominant-baseline"]) {
      copies[i].style.setProperty(name, style.getPropertyValue(name));
    }
  });
  const {width, height} = svg.getBoundingClientRect();
  copy.setAttribute("width", width);
  copy.setAttribute("height", height);
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  await image.decode();
  return image;
}

async function paintNode(pen, node) {
  if (node.nodeType === Node.TEXT_NODE) return paintText(pen, node);
  if (node.nodeType !== Node.ELEMENT_NODE) return;
  const style = getComputedStyle(node);
  if (style.display === "none" || style.visibility === "hidden" || style.opacity === "0") return;
  const {left, top, width, height} = node.getBoundingClientRect();
  pen.save();
  pen.beginPath();
  pen.roundRect(left, top, width, height, parseFloat(style.borderRadius) || 0);
  pen.fillStyle = style.backgroundColor;
  pen.fill();
  if (parseFloat(style.borderTopWidth) && parseFloat(style.borderLeftWidth)) {
    pen.strokeStyle = style.borderTopColor;
    pen.stroke();
  }
  if (style.overflow !== "visible") pen.clip();
  if (node instanceof HTMLCanvasElement || node instanceof SVGSVGElement) {
    if (width && height && node.width) {
      pen.drawImage(node instanceof SVGSVGElement ? await imageOfSvg(node) : node, left, top, width, height);
    }
  } else if (node.matches("input[type=number], input[type=text]")) {
    [pen.font, pen.fillStyle, pen.textBaseline] = [style.font, style.color, "middle"];
    pen.fillText(node.value, left + parseFloat(style.paddingLeft), top + height / 2);
  } else {
    for (const child of childrenOf(node)) await paintNode(pen, child);
  }
  pen.restore();
}

export async function pictureOf(root, scale = 2) {
  const {left, top, width, height} = root.getBoundingClientRect();
  const canvas = new OffscreenCanvas(scale * width, scale * height);
  const pen = canvas.getContext("2d");
  pen.fillStyle = getComputedStyle(root).getPropertyValue("--page");
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.setTransform(scale, 0, 0, scale, -scale * left, -scale * top);
  await paintNode(pen, root);
  return canvas.convertToBlob();
}
