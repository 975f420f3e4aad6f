import {copyText, saveFile} from "explorer/kit/js/dom.js";
import {findVisible} from "explorer/kit/js/dom.js";

const KEYS = {" ": "space", ArrowLeft: "left", ArrowRight: "right"};
const USES_EVERY_KEY = "input:not([type=checkbox], [type=radio], [type=range]), textarea, select, "
  + "[role=listbox], [role=menu], [role=dialog], dialog";
const USES_ARROWS = "input[type=range], [role=tab], [data-arrows]";
const USES_SPACE = "button, a, summary, input, [role=button], [role=tab]";

export function render({model}) {
  // A control reached with Tab keeps its keys. One that was clicked hands them to the transport.
  let pointing = true;
  const onPointer = () => { pointing = true; };
  const onKey = (event) => {
    if (event.key === "Tab") pointing = false;
    const key = KEYS[event.key];
    if (!key || event.altKey || event.ctrlKey || event.metaKey) return;
    const inside = (selector) => event.composedPath().some((node) => node.matches?.(selector));
    if (inside(USES_EVERY_KEY) || (!pointing && inside("[role=combobox]"))) return;
    if (key === "space" ? !pointing && inside(USES_SPACE) : inside(USES_ARROWS)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!(event.repeat && key === "space")) model.send_msg({key, down: event.type === "keydown"});
  };
  const listeners = {keydown: onKey, keyup: onKey, pointerdown: onPointer};
  for (const [type, listener] of Object.entries(listeners)) window.addEventListener(type, listener, true);
  model.on("remove", () => {
    for (const [type, listener] of Object.entries(listeners)) window.removeEventListener(type, listener, true);
  });

  const applyColours = () => {
    for (const [name, value] of Object.entries(model.colours)) {
      document.documentElement.style.setProperty(`--${name}`, value);
    }
    window.dispatchEvent(new Event("htm-theme"));
  };
  applyColours();
  model.on("colours", applyColours);

  // Large type is as large as leaves room for a whole tab, and never less than a quarter more.
  const applyZoom = () => {
    const zoom = model.large ? Math.max(1.25, Math.min(2.5, innerWidth / 1092, innerHeight / 600)) : 1;
    document.documentElement.style.setProperty("--zoom", zoom.toFixed(2));
    document.documentElement.classList.toggle("presenting", model.large);
    window.dispatchEvent(new Event("htm-theme"));
  };
  applyZoom();
  model.on("large", applyZoom);
  window.addEventListener("resize", () => model.large && applyZoom());

  // Replaced, not pushed: otherwise every step would be an entry in the browser's history.
  // Browsers refuse more than ten replacements a second, so those that come sooner wait.
  let [shownAt, postponed] = [-Infinity, null];
  const showAddress = () => {
    clearTimeout(postponed);
    const wait = shownAt + 110 - performance.now();
    if (wait > 0) {
      postponed = setTimeout(showAddress, wait);
      return;
    }
    shownAt = performance.now();
    history.replaceState(null, "", model.query ? `?${model.query}` : location.pathname);
  };
  showAddress();
  model.on("query", showAddress);
  window.addEventListener("popstate", () => location.reload());

  model.on("msg:custom", async (message) => {
    if (message.do === "download") saveFile(message.name, new Blob([message.content]));
    if (message.do === "picture") {
      const picture = findVisible(".picture");
      if (picture) saveFile(message.name, await pictureOf(picture));
      else model.send_msg({pictureless: true});
    }
    if (message.do === "copy") model.send_msg({copied: await copyText(location.href)});
  });
  return document.createElement("span");
}
