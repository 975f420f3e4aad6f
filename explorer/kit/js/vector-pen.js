// A pen with a canvas's methods, which notes down shapes for htm/display/drawings.py to save.

/**
 * @typedef {[command: "M" | "L" | "C" | "Z", ...coordinates: number[]][]} Outline
 * @typedef {{box: number[], outline: Outline | null}} Clip The box is left, top, right, bottom.
 * @typedef {{kind: string, clip: Clip | null, [field: string]: unknown}} Shape
 * @typedef {CanvasRenderingContext2D & {shapes: Shape[], addGroup(shapes: Shape[]): void}} VectorPen
 */

const QUARTER = Math.PI / 2;
const sampler = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true})
);
/** @type {Map<unknown, number[]>} */
const channels = new Map();

/**
 * Any CSS colour as red, green, blue and opacity, from 0 to 1.
 * @param {CanvasRenderingContext2D["fillStyle"]} colour
 * @param {number} opacity
 */
function rgba(colour, opacity) {
  if (!channels.has(colour)) {
    sampler.clearRect(0, 0, 1, 1);
    sampler.fillStyle = colour;
    sampler.fillRect(0, 0, 1, 1);
    channels.set(
      colour,
      Array.from(sampler.getImageData(0, 0, 1, 1).data, (level) => level / 255),
    );
  }
  return (channels.get(colour) ?? []).map((level, i) => rounded(i === 3 ? level * opacity : level));
}

/** @param {number} value */
const rounded = (value) => Math.round(1000 * value) / 1000;

/**
 * @param {Clip | null} outer
 * @param {Outline} outline
 * @returns {Clip}
 */
function narrowed(outer, outline) {
  const numbers = outline.flatMap(([, ...coordinates]) => coordinates);
  const [xs, ys] = [0, 1].map((first) => numbers.filter((_, i) => i % 2 === first));
  const own = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  const box = own.map((edge, i) => (i < 2 ? Math.max : Math.min)(edge, outer?.box[i] ?? edge));
  const isBox = new Set(xs).size <= 2 && new Set(ys).size <= 2;
  return {box, outline: isBox ? (outer?.outline ?? null) : outline};
}

/**
 * The methods that build a path. Its points are kept as they fall on the canvas.
 * @param {CanvasRenderingContext2D} state
 */
function createPath(state) {
  /** @type {Outline} */
  let outline = [];
  let current = [0, 0];

  /** @type {(command: Outline[0][0], ...coordinates: number[]) => void} */
  function add(command, ...coordinates) {
    if (!coordinates.every(Number.isFinite)) return;
    const {a, b, c, d, e, f} = state.getTransform();
    const placed = coordinates.map((value, i) =>
      i % 2 ? b * coordinates[i - 1] + d * value + f : a * value + c * coordinates[i + 1] + e,
    );
    if (outline.length || command !== "Z")
      outline.push([outline.length ? command : "M", ...placed.map(rounded)]);
    current = coordinates.slice(-2);
  }

  /** @type {CanvasPath["ellipse"]} */
  function ellipse(x, y, across, down, turn, start, end, backwards = false) {
    const whole = 2 * Math.PI;
    const turned = backwards ? start - end : end - start;
    const sweep =
      (backwards ? -1 : 1) * (turned >= whole ? whole : ((turned % whole) + whole) % whole);
    const pieces = Math.ceil(Math.abs(sweep) / QUARTER);
    const [step, cos, sin] = [sweep / pieces, Math.cos(turn), Math.sin(turn)];
    /** @type {(angle: number, along?: number) => number[]} A point, moved along its tangent. */
    const at = (angle, along = 0) => {
      const u = across * (Math.cos(angle) - along * Math.sin(angle));
      const v = down * (Math.sin(angle) + along * Math.cos(angle));
      return [x + u * cos - v * sin, y + u * sin + v * cos];
    };
    const handle = (4 / 3) * Math.tan(step / 4); // The Bézier curve nearest to an arc.
    add("L", ...at(start));
    for (let i = 0; i < pieces; i++) {
      const [from, to] = [start + i * step, start + (i + 1) * step];
      add("C", ...at(from, handle), ...at(to, -handle), ...at(to));
    }
  }

  /** @type {(x: number, y: number, width: number, height: number, radius?: number) => void} */
  function roundRect(x, y, width, height, radius = 0) {
    const r = Math.min(radius, Math.abs(width) / 2, Math.abs(height) / 2);
    const [left, top, right, bottom] = [x + r, y + r, x + width - r, y + height - r];
    add("M", left, y);
    [
      [right, top],
      [right, bottom],
      [left, bottom],
      [left, top],
    ].forEach(([cx, cy], i) => {
      if (r) ellipse(cx, cy, r, r, 0, (i - 1) * QUARTER, i * QUARTER);
      else add("L", cx, cy);
    });
    add("Z");
  }

  /** @type {Omit<CanvasPath, "arcTo" | "roundRect"> & {roundRect: typeof roundRect, beginPath(): void}} */
  const methods = {
    beginPath() {
      outline = [];
    },
    moveTo: (x, y) => add("M", x, y),
    lineTo: (x, y) => add("L", x, y),
    closePath: () => add("Z"),
    bezierCurveTo: (...coordinates) => add("C", ...coordinates),
    quadraticCurveTo(cx, cy, x, y) {
      const handles = [current, [x, y]].flatMap(([endX, endY]) => [
        (endX + 2 * cx) / 3,
        (endY + 2 * cy) / 3,
      ]);
      add("C", ...handles, x, y);
    },
    arc: (x, y, radius, ...angles) => ellipse(x, y, radius, radius, 0, ...angles),
    ellipse,
    rect: roundRect,
    roundRect,
  };
  return {methods, outline: () => [...outline]};
}

/**
 * @param {HTMLCanvasElement} [canvas] What the pen claims to draw on.
 * @returns {VectorPen}
 */
export function createVectorPen(canvas) {
  // A real context keeps the styles and the transform, and measures text.
  const state = /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d")
  );
  const path = createPath(state);
  /** @type {Shape[]} */
  const shapes = [];
  /** @type {(Clip | null)[]} The last is in force. */
  const clips = [null];

  /** @type {(kind: string, fields: object) => void} */
  function note(kind, fields) {
    const clip = clips[clips.length - 1];
    const hidden = clip && (clip.box[2] - clip.box[0] <= 1 || clip.box[3] - clip.box[1] <= 1);
    if (!hidden) shapes.push({kind, clip, ...fields});
  }

  /** @type {(x?: number, y?: number, width?: number, height?: number) => number[]} */
  function matrix(x = 0, y = 0, width = 1, height = 1) {
    const {a, b, c, d, e, f} = state.getTransform().translate(x, y).scale(width, height);
    return [a, b, c, d, e, f];
  }

  /** @type {(kind: "fill" | "stroke", outline: Outline) => void} */
  function paint(kind, outline) {
    const colour = rgba(kind === "fill" ? state.fillStyle : state.strokeStyle, state.globalAlpha);
    if (!outline.length || !colour[3]) return;
    const scale = Math.hypot(...matrix().slice(0, 2));
    const dash = state.getLineDash().map((length) => length * scale);
    const line = {width: state.lineWidth * scale, dash, cap: state.lineCap, join: state.lineJoin};
    note(kind, {outline, colour, ...(kind === "stroke" ? line : {})});
  }

  /** @type {(kind: "fill" | "stroke") => CanvasRect["fillRect"]} */
  const paintRect =
    (kind) =>
    (...box) => {
      const own = createPath(state);
      own.methods.rect(...box);
      paint(kind, own.outline());
    };

  const overrides = {
    ...path.methods,
    canvas,
    shapes,
    /** @param {Shape[]} members Drawn by another pen, in what are now this one's coordinates. */
    addGroup: (members) => note("group", {shapes: members, matrix: matrix()}),
    fill: () => paint("fill", path.outline()),
    stroke: () => paint("stroke", path.outline()),
    fillRect: paintRect("fill"),
    strokeRect: paintRect("stroke"),
    clearRect() {
      shapes.length = 0;
    },
    clip() {
      clips.push(narrowed(clips.pop() ?? null, path.outline()));
    },
    save() {
      state.save();
      clips.push(clips[clips.length - 1]);
    },
    restore() {
      state.restore();
      if (clips.length > 1) clips.pop();
    },
    /** @type {CanvasText["fillText"]} */
    fillText(text, x, y, most = Infinity) {
      const {width: natural, alphabeticBaseline} = state.measureText(text);
      const width = Math.min(natural, most);
      const {font, textAlign, fillStyle, globalAlpha} = state;
      note("text", {
        text: String(text),
        matrix: matrix(x, y - alphabeticBaseline),
        align: textAlign === "center" || textAlign === "right" ? textAlign : "left",
        width,
        size: Number(/([\d.]+)px/.exec(font)?.[1]),
        bold: /bold|\b[6-9]00 /.test(font),
        italic: /italic/.test(font),
        monospace: /monospace/.test(font),
        colour: rgba(fillStyle, globalAlpha),
      });
    },
    /** @type {(image: HTMLCanvasElement, ...place: number[]) => void} */
    drawImage(image, ...place) {
      const [left, top, across, down] =
        place.length === 8 ? place : [0, 0, image.width, image.height];
      const [x, y, width = across, height = down] = place.length === 8 ? place.slice(4) : place;
      const copy = Object.assign(document.createElement("canvas"), {width: across, height: down});
      copy.getContext("2d")?.drawImage(image, -left, -top);
      const png = copy.toDataURL().split(",")[1];
      note("image", {png, matrix: matrix(x, y, width, height), opacity: state.globalAlpha});
    },
  };

  return /** @type {VectorPen} */ (
    new Proxy(state, {
      get(_, name) {
        const value = Reflect.get(name in overrides ? overrides : state, name);
        return typeof value === "function" ? value.bind(state) : value;
      },
      set: (_, name, value) => Reflect.set(state, name, value),
    })
  );
}
