// What every canvas view needs: the theme's colours, sharp pixels, and text that fits.

const COLOUR_NAMES = "page card line empty ink muted faint blue amber brown red purple green notice";
export const FONT = "Roboto, system-ui, sans-serif";

let cachedColours = null;
window.addEventListener("htm-theme", () => { cachedColours = null; });

export function themeColours() {
  if (!cachedColours?.ink) {
    const style = getComputedStyle(document.documentElement);
    cachedColours = Object.fromEntries(
      COLOUR_NAMES.split(" ").map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
  }
  return cachedColours;
}

// A cleared context in CSS pixels, with the canvas's size as `width` and `height`.
export function blank(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  const scale = (window.devicePixelRatio || 1) * (canvas.currentCSSZoom || 1);
  const [across, down] = [Math.round(width * scale), Math.round(height * scale)];
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
  const pen = canvas.getContext("2d");
  pen.setTransform(scale, 0, 0, scale, 0, 0);
  pen.clearRect(0, 0, width, height);
  canvas.words = [];
  return {pen, width, height};
}

// Draws one line of text, cut with an ellipsis at `fit` pixels, and returns its width.
export function write(pen, text, x, y, {size = 12, bold = false, colour, align = "left", fit} = {}) {
  pen.font = `${bold ? 700 : 400} ${size}px ${FONT}`;
  pen.fillStyle = colour ?? themeColours().ink;
  pen.textAlign = align;
  pen.textBaseline = "middle";
  let width = pen.measureText(text).width;
  if (fit !== undefined && width > fit) {
    const letters = [...text].slice(0, Math.ceil(text.length * fit / width));
    do {
      text = `${letters.join("")}…`;
      width = pen.measureText(text).width;
    } while (width > fit && letters.pop());
  }
  pen.fillText(text, x, y);
  // Noted in the canvas's own pixels, for tips.js to explain.
  const {a: scale, e: dx, f: dy} = pen.getTransform();
  const left = x - width * {left: 0, center: 0.5, right: 1}[align];
  pen.canvas.words?.push({text: String(text), left: dx + scale * left, top: dy + scale * (y - size / 2), width: scale * width, height: scale * size});
  return width;
}

// Where a pointer event fell, in the pixels that the canvas is drawn in, however the page is zoomed.
export function pointerOn(canvas, {clientX, clientY}) {
  const {left, top, width} = canvas.getBoundingClientRect();
  return [clientX - left, clientY - top].map((distance) => distance * canvas.clientWidth / width);
}

// Calls `draw` whenever the element's size, the theme or the fonts change. Returns the undo.
export function keepDrawn(element, draw) {
  const observer = new ResizeObserver(draw);
  observer.observe(element);
  window.addEventListener("htm-theme", draw);
  document.fonts.addEventListener("loadingdone", draw);
  return () => {
    observer.disconnect();
    window.removeEventListener("htm-theme", draw);
    document.fonts.removeEventListener("loadingdone", draw);
  };
}
