// The form on the left, and one detector's card on the right.
import {button, element, whenChanged} from "explorer/kit/js/dom.js";
import {BUILDERS} from "explorer/views/form-controls.js";
import {createCharts} from "explorer/views/novelty/charts.js";
import {explained} from "explorer/views/novelty/pieces.js";
import {chartsOf} from "explorer/views/novelty/points.js";

// Options are [label, value, group].
function menu({label, options}, report) {
  const groups = [...Map.groupBy(options, ([, , group]) => group)].flatMap(([group, members]) => {
    const made = members.map(([text, value]) => new Option(text, value));
    return group ? [Object.assign(element("optgroup", "", ...made), {label: group})] : made;
  });
  const select = Object.assign(element("select", "", ...groups), {ariaLabel: label});
  let pointing = false;
  select.onpointerdown = select.onkeydown = (event) => { pointing = event.type === "pointerdown"; };
  select.onchange = () => {
    report(select.value);
    if (pointing) select.blur();  // So that Space and the arrows drive the detectors.
  };
  return [element("label", "", element("span", "", label), select), (text) => { select.value = text; }];
}

// A slider that shows the value taken from the data, until it is moved.
function automatic(spec, report) {
  const [made, show] = BUILDERS.slider(spec, report);
  const box = Object.assign(element("input"), {type: "checkbox", ariaLabel: `${spec.label}, from the data`});
  box.onchange = () => report(box.checked ? "auto" : made.querySelector("[type=text]").value || String(Math.sqrt(spec.low * spec.high).toPrecision(2)));
  made.firstChild.lastChild.before(element("label", "auto note", box, "auto"));
  return [made, (text, chosen = "") => {
    box.checked = text === "auto";
    show(box.checked ? chosen : text);
  }];
}

// Builds controls, and later shows in each the text that it has been given, if that is news.
function createControls() {
  const shows = new Map();
  return {
    clear: () => shows.clear(),
    build(spec, name, report) {
      const [made, show] = {...BUILDERS, menu, automatic}[spec.kind](spec, (text) => {
        shows.get(name).last = null;
        report(text);
      });
      shows.set(name, {show});
      return Object.assign(explained(made, spec.label, spec.help), {className: "control"});
    },
    show(texts, chosen = {}) {
      shows.forEach((control, name) => {
        const now = [texts[name], chosen[name]].join();
        if (name in texts && control.last !== now) control.show(texts[name], chosen[name]);
        control.last = now;
      });
    },
  };
}

// A fold stays as the visitor left it when its sheet is built again.
function folder() {
  const open = new Set();
  return (title, ...children) => {
    const made = Object.assign(element("details", "", element("summary", "", title), ...children), {open: open.has(title)});
    made.ontoggle = () => made.open ? open.add(title) : open.delete(title);
    return made;
  };
}

// Rebuilds a sheet, and gives the keyboard's focus back to the control of the same name.
function refill(sheet, children) {
  const held = sheet.querySelector(":focus-visible")?.ariaLabel;
  sheet.replaceChildren(...children.filter(Boolean));
  if (held) [...sheet.querySelectorAll("[aria-label]")].find((node) => node.ariaLabel === held)?.focus();
}

export function createSide(upload, send) {
  const root = Object.assign(element("section", "card sheet side"), {ariaLabel: "Data and detectors"});
  const [controls, fold, about, notes] = [createControls(), folder(), element("p", "note"), element("div")];
  const opener = element("div", "opener", upload);
  let boxes = [];
  const pick = ([key, title, idea, tag]) => {
    const box = Object.assign(element("input"), {type: "checkbox", value: key, ariaLabel: title, onchange: () => send("toggle", key, "each")});
    boxes.push(box);
    return explained(element("label", "pick", box, element("span", "", title), element("span", "note", tag)), title, idea);
  };
  const build = whenChanged(({data, open, table, controls: inView, more, detectors}) => {
    controls.clear();
    boxes = [];
    const control = (spec) => controls.build(spec, spec.key, (text) => send(spec.key, text));
    const families = Object.entries(detectors?.families ?? {}).flatMap(([family, members]) => [element("div", "family", family), ...members.map(pick)]);
    const count = boxes.length;
    root.hidden = !(data || open || inView.length || detectors);
    root.classList.toggle("few", !(data || detectors) && inView.length < 3);
    refill(root, [
      ...data ? [Object.assign(control(data), {className: "control strong"}), about, notes] : [],
      ...table.map((spec) => controls.build(spec, `table ${spec.option}`, (text) => send("choose", `${spec.option}:${text}`, "each"))),
      open && opener,
      ...inView.map(control),
      more.length && fold("More options", ...more.map(control)),
      detectors && element("div", "picker", element("b", "", "Detectors"), element("span", "note", " up to four"), ...detectors.first.map(pick)),
      count && fold(`${count} more, by family`, ...families),
    ]);
  });
  const showNotes = whenChanged((all) => notes.replaceChildren(...all.map((note) => element("p", "trouble note", note))));
  return {
    root,
    show({side, texts, view}, caughtUp) {
      build(side);
      about.textContent = texts.about;
      showNotes(texts.notes);
      if (!caughtUp) return;
      controls.show({...texts.side, ...Object.fromEntries(Object.entries(texts.table).map(([name, text]) => [`table ${name}`, text]))});
      boxes.forEach((box) => { box.checked = view.shown.includes(box.value); });
    },
  };
}

// Equations that share a line are parted, so that they can wrap.
function equationsIn(line) {
  const pieces = line.split(/,?\s*\\q?quad\s*/);
  const isWhole = (piece) => piece.split(/\{|\\left\b|\\begin/).length === piece.split(/\}|\\right\b|\\end/).length;
  return pieces.every(isWhole) ? pieces : [line];
}

function typeset(tex) {
  const formula = element("div", "formula");
  window.katex.render(`\\displaystyle ${tex}`, formula, {output: "mathml", throwOnError: false});
  return formula;
}

// A long equation is set smaller, so that it is seen whole.
function fitFormulae(sheet) {
  for (const formula of sheet.querySelectorAll(".formula")) {
    if (formula.scrollWidth > formula.clientWidth + 2) formula.style.fontSize = `${14.6 * formula.clientWidth / formula.scrollWidth}px`;
  }
}

export function createCard(send) {
  const root = Object.assign(element("section", "card sheet account-of"), {ariaLabel: "The detector's card"});
  const [controls, fold, charts] = [createControls(), folder(), createCharts()];
  const build = whenChanged((card) => {
    root.hidden = !card;
    controls.clear();
    if (!card) return;
    const {key, title, words, settings} = card;
    const fail = explained(button("Show where it fails", () => send("fail", key)), "Where it fails", "Opens data that this detector gets wrong.");
    const defaults = explained(button("Defaults", () => send("defaults", key)), "Defaults", "Puts this detector's settings back.");
    const control = (spec) => controls.build(spec, spec.key, (text) => send(key, `${spec.key}:${text.replace(",", ".")}`, true));
    const caveats = Object.entries(words?.caveats ?? {});
    const [first, rest] = [settings.slice(0, card.in_view), settings.slice(card.in_view)];
    refill(root, [
      element("h2", "", title, card.stand_in ? element("span", "badge", "stand-in") : ""),
      ...words ? [element("div", "note", words.source), element("p", "", words.idea), ...words.equations.map((line) => element("div", "formulae", ...equationsIn(line).map(typeset))), fail] : [],
      ...first.map(control),
      charts.root,
      rest.length && fold("More settings", ...rest.map(control), defaults),
      caveats.length && fold(caveats.map(([heading]) => heading).join(" · "), ...caveats.map(([heading, text]) => element("p", "", element("b", "", `${heading}. `), text))),
    ]);
    fitFormulae(root);
  });
  return {
    root,
    remove: charts.remove,
    show(parts, caughtUp) {
      const {card, texts, view} = parts;
      build(card);
      charts.show(chartsOf(parts, view.focus)[1]);
      if (caughtUp) controls.show(texts.settings, texts.chosen);
    },
  };
}
