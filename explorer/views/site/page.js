// A page of the site: the app's lesson card, beside a recording of each part's solution.
import {element, shadowed} from "explorer/kit/js/dom.js";
import {explainTerms} from "explorer/views/guide/tips.js";
import {createLessonCard} from "explorer/views/lesson/card.js";
import {createTransport, storedContent} from "explorer/views/recording.js";

const {outlines, parts, styles, terms} = await storedContent();
const addressOf = (name) => `${encodeURIComponent(name)}.html`;
const replay = element("div", "replay");
let [transport, shown, openPart] = [];

function openPlace(place) {
  openPart = parts[place] ?? parts[0];
  const {tab, content, controls, frames} = openPart;
  transport?.pause();
  const seek = (step) => transport.goTo(frames.findLastIndex(({view}) => view.curves.step <= step));
  const [view, caption] = [window.recordedViews[tab]({styles, controls, seek}), element("span", "caption")];
  transport = createTransport(0, frames.length - 1, (position) => {
    shown = frames[position];
    caption.textContent = shown.caption;
    view.show(shown.view);
    card.showGoal(shown.goal);
  }, Math.max(2, frames.length / 10));
  transport.root.append(caption);
  replay.replaceChildren(transport.root, element("div", "picture", ...view.roots));
  card.show(content);
  transport.goTo(0);
  history.replaceState(null, "", `#${content.place + 1}`);
}

const PRESSES = {
  check: () => card.showOutcome(shown.outcome),
  show: () => transport.goTo(openPart.frames.length),
  restart: () => transport.goTo(0),
  index: () => location.assign(addressOf("index")),
};
const card = createLessonCard(outlines, {
  send: ({press, place}) => press ? PRESSES[press]() : openPlace(place),
  addressOf,
  app: "http://127.0.0.1:5006/",
  recorded: true,
});
const main = element("main", "", shadowed("card-holder", styles.card, card.root));
const tips = element("div");
document.body.append(
  element("header", "", element(parts.length ? "h1" : "b", "", "HTM Explorer"), "Lessons, with recordings of the real models"),
  main, shadowed("", styles.tips, tips));
explainTerms(tips, terms, () => openPart?.tab);
if (parts.length) {
  main.append(replay);
  openPlace(location.hash.slice(1) - 1);
} else card.show(null);
