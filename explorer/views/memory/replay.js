import {element} from "../canvas.js";
import {createBoard} from "./board.js";
import {button} from "./parts.js";

const STEPS_A_SECOND = 5;

const stored = Uint8Array.from(atob(document.getElementById("frames").textContent), (c) => c.charCodeAt(0));
const recorded = await new Response(new Blob([stored]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
const [firstStep, lastStep] = [recorded[0].step, recorded.at(-1).step];

const replayBoard = createBoard();
const timeline = Object.assign(element("input"), {type: "range", min: firstStep, max: lastStep});
timeline.setAttribute("aria-label", "Timeline");
let timer;

function goTo(step) {
  timeline.value = step;  // The input keeps it within bounds.
  replayBoard.show(recorded[timeline.valueAsNumber - firstStep]);
}

function pause() {
  clearInterval(timer);
}

function play() {
  pause();
  timer = setInterval(() => timeline.valueAsNumber < lastStep ? goTo(timeline.valueAsNumber + 1) : pause(), 1000 / STEPS_A_SECOND);
}

const move = (steps) => () => {
  pause();
  goTo(timeline.valueAsNumber + steps);
};
timeline.oninput = move(0);
const controls = element("div", "card controls",
  button("Back", move(-1)), button("Play", play), button("Pause", pause), button("Step", move(1)), timeline);
document.body.append(element("div", "scenery", controls, replayBoard.root));
matchMedia("(prefers-color-scheme: dark)").onchange = () => window.dispatchEvent(new Event("htm-theme"));
goTo(firstStep);
