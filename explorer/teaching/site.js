// A page of the site: the app's lesson card, beside a recording of each part's solution.
import {createChart} from "explorer/kit/js/chart.js";
import {element, shadowed} from "explorer/kit/js/dom.js";
import {createTransport, storedContent} from "explorer/kit/js/recording.js";
import {hideControls} from "explorer/kit/js/view.js";
import {createLessonCard} from "explorer/teaching/card/card.js";
import {explainTerms} from "explorer/teaching/guide/tips.js";

const {outlines, parts, views, styles, terms} = await storedContent();
const addressOf = (name) => `${encodeURIComponent(name)}.html`;
const replay = element("div", "replay");
let transport, shown, openPart, view;
const stills = new Map(); // With no server there is no Bokeh, so these are canvases too.
const scripts = {};
for (const [tab, {script}] of Object.entries(views)) scripts[tab] = await import(script);

// The tab's own view, with a host that can only move through the recording.
function recordedView({tab, hidden, frames}) {
  const shows = (name) => !hidden.includes(name);
  const seek = (wanted) => transport.goTo(frames.findLastIndex(({step}) => step <= wanted));
  const act = (name, step) => name === "seek" && seek(step);
  const still = (name) => (stills.get(name) ?? stills.set(name, createChart()).get(name)).root;
  const made = scripts[tab].createView({act, shows, still, recorded: true});
  hideControls(made.root, shows);
  const holder = shadowed("picture", views[tab].styles, element("div", "view-root", made.root));
  return {...made, holder};
}

function openPlace(place) {
  openPart = parts[place] ?? parts[0];
  const {content, frames} = openPart;
  transport?.pause();
  view?.remove?.();
  view = recordedView(openPart);
  const caption = element("span", "caption");
  transport = createTransport(
    0,
    frames.length - 1,
    (position) => {
      shown = frames[position];
      caption.textContent = shown.caption;
      view.show(shown.view, true);
      if (shown.report) view.report(shown.report);
      for (const [name, chart] of stills) chart.show(shown.stills[name]);
      card.showGoal(shown.goal);
    },
    Math.max(2, frames.length / 10),
  );
  transport.root.append(caption);
  replay.replaceChildren(transport.root, view.holder);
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
  send: ({press, place}) => (press ? PRESSES[press]() : openPlace(place)),
  addressOf,
  app: "http://127.0.0.1:5006/",
  recorded: true,
});
const main = element("main", "", shadowed("card-holder", styles.card, card.root));
const tips = element("div");
document.body.append(
  element(
    "header",
    "",
    element(parts.length ? "h1" : "b", "", "HTM Explorer"),
    "Lessons, with recordings of the real models",
  ),
  main,
  shadowed("", styles.tips, tips),
);
explainTerms(tips, terms, () => openPart?.tab);
if (parts.length) {
  main.append(replay);
  openPlace(Number(location.hash.slice(1)) - 1);
} else card.show(null);
