// One plot, whose points can be reached with the pointer or the arrow keys.
import {keepDrawn, pointerOn} from "explorer/kit/js/canvas.js";
import {element} from "explorer/kit/js/dom.js";
import {drawBars, drawLines} from "explorer/views/reproduce/drawing.js";
import {withAttributes} from "explorer/views/reproduce/parts.js";

const REACH = 30;
const FAVOUR = 4;  // Pixels by which a run that opens beats a point that does not.
const KEYS = "The arrow keys choose a point, and Enter opens its run.";

// `onOpen` gets {line, seed, x}.
export function createPlot(onOpen) {
  const [title, ring] = [element("h3"), element("i", "ring")];
  const canvas = withAttributes(element("canvas"), {role: "img", tabindex: 0, "data-arrows": ""});
  const reading = withAttributes(element("div", "reading"), {role: "status"});
  let [content, tracks, chosen] = [null, [], null];  // `chosen` is [track, spot], by number.

  function choose(next) {
    const track = tracks[next?.[0]];
    const spot = track?.spots[next[1]];
    chosen = spot ? next : null;
    ring.hidden = !spot;
    const words = spot ? spot.words + (track.opens ? "\nClick or press Enter to open this run" : "") : "";
    if (reading.textContent !== words) reading.textContent = words;
    canvas.style.cursor = track?.opens ? "pointer" : "";
    if (!spot) return;
    const [x, y] = spot.at;
    ring.style.translate = `${x}px ${y}px`;
    const left = Math.max(0, Math.min(x + 12, canvas.clientWidth - reading.offsetWidth));
    reading.style.translate = `${left}px ${y > canvas.clientHeight / 2 ? y - 12 - reading.offsetHeight : y + 12}px`;
  }

  function draw() {
    if (!content || !canvas.clientWidth) return;
    const {plot, names, first} = content;
    const named = first || root.offsetWidth === root.parentElement.offsetWidth;  // On a narrow screen, each has a row.
    tracks = plot.kind === "bars" ? drawBars(canvas, plot, names, named) : drawLines(canvas, plot);
    canvas.dataset.runs = tracks.filter((track) => track.opens).length;
    choose(chosen);
  }

  function nearest([x, y], among, reach) {
    const level = content.plot.kind === "bars";  // All of a bar counts as its end.
    let found = null;
    for (const track of among) {
      tracks[track].spots.forEach(({at}, spot) => {
        const distance = Math.hypot((at[0] - x) / (level && x < at[0] ? 40 : 1), at[1] - y) - (tracks[track].opens ? FAVOUR : 0);
        if (distance < reach) [found, reach] = [[track, spot], distance];
      });
    }
    return found;
  }

  function open() {
    const {line, seed, spots} = tracks[chosen?.[0]] ?? {};
    if (line !== undefined) onOpen({line, seed, x: spots[chosen[1]].x});
  }

  const point = (event) => content && choose(nearest(pointerOn(canvas, event), tracks.keys(), REACH));
  canvas.onpointermove = point;
  canvas.onclick = (event) => {
    point(event);
    open();
  };
  canvas.onpointerleave = canvas.onblur = () => choose(null);
  canvas.onfocus = () => canvas.matches(":focus-visible") && choose([0, 0]);
  canvas.onkeydown = (event) => {
    if (!tracks.length) return;
    const [track, spot] = chosen ?? [0, 0];
    const {spots} = tracks[track];
    const along = {ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity}[event.key];
    const over = {ArrowUp: -1, ArrowDown: 1}[event.key];
    if (along) choose([track, Math.max(0, Math.min(spots.length - 1, spot + along))]);
    else if (over) {
      const next = (track + over + tracks.length) % tracks.length;
      const distances = tracks[next].spots.map(({x}) => Math.abs(x - spots[spot].x));
      choose([next, distances.indexOf(Math.min(...distances))]);
    } else if (event.key === "Enter") open();
    else return;
    event.preventDefault();
  };

  const root = element("div", "plot", title, element("div", "room", canvas, ring, reading));
  ring.hidden = true;
  return {
    root,
    show(next) {
      const {plot, first, alone} = content = next;
      [title.textContent, title.hidden] = [plot.title, alone];
      root.className = `plot ${plot.kind} ${first ? "named" : ""}`;
      canvas.setAttribute("aria-label", `${plot.title}. ${KEYS}`);
      draw();
    },
    remove: keepDrawn(canvas, draw),
  };
}
