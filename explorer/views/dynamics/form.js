import {element} from "explorer/kit/js/dom.js";
import {BUILDERS} from "explorer/views/form-controls.js";

export function render({model}) {
  const sheet = element("div", "card sheet");
  const examples = element("select");
  let [shows, revision, pointing] = [{}, null, false];
  examples.onpointerdown = examples.onkeydown = (event) => { pointing = event.type === "pointerdown"; };

  // Values are shown only on a new revision, so that a drag is not fought by its own echo.
  const showTexts = () => {
    const {texts = {}} = model.shown;
    if (revision === model.shown.revision) return;
    revision = model.shown.revision;
    for (const [key, show] of Object.entries(shows)) if (key in texts) show(texts[key]);
  };
  const showExample = () => { examples.value = model.example; };
  const build = () => {
    const {bench, about = "", examples: names = [], groups = []} = model.contents;
    [shows, revision] = [{}, null];
    const control = (spec) => {
      const [made, show] = BUILDERS[spec.kind](spec, (text) => model.send_msg({bench, key: spec.key, text}));
      shows[spec.key] = show;
      Object.assign(made.dataset, {term: spec.label, help: spec.help});
      return Object.assign(made, {className: "control"});
    };
    const group = ({title, controls}, place) => title
      ? Object.assign(element("details", "", element("summary", "", title), ...controls.map(control)), {open: !place || !names.length})
      : element("div", "", ...controls.map(control));
    const own = Object.assign(new Option("Your own", ""), {disabled: true, hidden: true});
    examples.replaceChildren(own, ...names.map((name) => new Option(name, name)));
    examples.onchange = () => {
      model.send_msg({bench, example: examples.value});
      if (pointing) examples.blur();  // So that Space and the number keys drive the model.
    };
    sheet.replaceChildren(
      ...names.length ? [element("p", "about note", about), element("label", "", element("b", "", "Experiment"), examples)] : [],
      ...groups.map(group),
    );
    sheet.dataset.bench = bench;
    showTexts();
    showExample();
  };
  model.on("contents", build);
  model.on("shown", showTexts);
  model.on("example", showExample);
  build();
  return sheet;
}
