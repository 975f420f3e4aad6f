// The toolbar and the sidebar. What they offer comes from form.py.
import {button, copyText, element, whenChanged} from "explorer/kit/js/dom.js";
import {createSelect, withAttributes} from "explorer/views/reproduce/parts.js";

const TYPING_MILLISECONDS = 700;

const explained = (node, term, help) => withAttributes(node, {"data-term": term, "data-help": help});

export function createToolbar(send) {
  const figures = withAttributes(element("div", "sections"), {role: "group", "aria-label": "Figures"});
  const sweep = button("Sweep", () => send({choose: {sweep: "1"}}));
  const [run, cancel] = [button("Run", () => send({press: "run"})), button("Cancel", () => send({press: "cancel"}))];
  const [bar, words] = [withAttributes(element("progress"), {"aria-label": "Progress"}), element("span", "muted")];
  const running = element("div", "running", run, cancel, bar, words);
  run.className = "main";
  run.disabled = cancel.disabled = bar.hidden = true;
  const offer = whenChanged((options) => figures.replaceChildren(...options.map(([figure, label, title]) =>
    Object.assign(explained(button(label, () => send({choose: {figure, sweep: "0"}})), label, title), {value: figure}))));
  return {
    root: element("div", "toolbar", figures, sweep, running),
    parts: {figures, sweep, run: running},
    show({form, job}) {
      const {values} = form;
      offer(form.figures);
      for (const each of figures.children) each.setAttribute("aria-pressed", values.sweep === "0" && each.value === values.figure);
      sweep.setAttribute("aria-pressed", values.sweep === "1");
      const focused = running.querySelector(":focus");
      [run.textContent, run.disabled, words.textContent] = [job.verb, !job.can_run, job.words];
      cancel.disabled = bar.hidden = job.share === null;
      bar.value = job.share ?? 0;
      if (focused?.disabled) (focused === run ? cancel : run).focus();
    },
  };
}

function createTicks(name, title, send) {
  const list = element("div");
  const offer = whenChanged((options) => list.replaceChildren(...options.map(([item, label, help, barred]) => {
    const box = Object.assign(element("input"), {type: "checkbox", value: item});
    box.onchange = () => send({tick: name, item, on: box.checked});
    const row = element("label", "tick", box, label, barred ? element("span", "muted", "not installed") : "");
    return explained(row, label, barred || help);
  })));
  return {
    root: element("fieldset", "", element("legend", "", title), list),
    show: whenChanged(([options, ticked]) => {
      offer(options);
      for (const box of list.querySelectorAll("input")) box.checked = ticked.split(",").includes(box.value);
    }),
  };
}

// What is being typed is never replaced by its own echo.
function createText(label, rows, placeholder, onText) {
  const area = Object.assign(withAttributes(element("textarea"), {"aria-label": label}), {rows, placeholder, spellcheck: false});
  let typing;
  area.oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(area.onchange, TYPING_MILLISECONDS);
  };
  area.onchange = () => {
    clearTimeout(typing);
    onText(area.value);
  };
  return {
    root: element("label", "field", element("span", "", label), area),
    area,
    show: whenChanged(([text, longest]) => {
      area.maxLength = longest;
      if (!area.matches(":focus")) area.value = text;
    }),
  };
}

function createCommand() {
  const text = element("code");
  const copy = button("Copy", async () => {
    copy.textContent = await copyText(text.textContent) ? "Copied" : "Select it, and copy";
  });
  const root = element("div", "command", element("div", "spread", element("span", "", "The same as a command"), copy), text);
  const show = whenChanged((command) => {
    // A line may break between words, but not after an option's dashes.
    text.replaceChildren(...command.split(" ").flatMap((word) => [" ", element("span", "", word)]).slice(1));
    [copy.textContent, copy.disabled] = ["Copy", !command];
  });
  return {root, show};
}

export function createSidebar(send) {
  const choose = (name) => (value) => send({choose: {[name]: value}});
  const [rules, seeds] = [createSelect("Rule set", choose("rules")), createSelect("Seeds", choose("seeds"))];
  const [models, tasks] = [createTicks("models", "Models", send), createTicks("tasks", "Tasks", send)];
  const settings = createText("Other settings", 1, "such as punishment=0.02", choose("settings"));
  const grid = createText("Grid, a setting to a line", 3, "such as punishment=0:0.05:0.01", choose("grid"));
  const adding = createSelect("Add a setting", (line) => {
    grid.area.value = `${grid.area.value.trim()}\n${line}`.trim();
    grid.area.onchange();
    adding.select.value = "";
  });
  const switches = Object.assign(element("input"), {type: "checkbox"});
  switches.onchange = () => choose("switches")(switches.checked ? "1" : "0");
  const showSwitches = whenChanged((text) => { switches.checked = text === "1"; });
  const ready = element("div", "ready");
  const showReady = whenChanged((sweeps) => ready.replaceChildren(element("span", "", "Ready-made"), ...sweeps.map(([label, texts]) =>
    button(label, () => send({choose: texts})))));
  const gridding = element("div", "stack", ready, grid.root, adding.root, element("label", "tick", switches, "Also flip each switch in turn"));
  const command = createCommand();
  const only = (kind, node) => withAttributes(node, {"data-only": kind});
  seeds.root.classList.add("narrow");
  const root = element("div", "card sidebar",
    element("div", "stack controls",
      only("sweep", gridding), element("div", "spread", only("figure", rules.root), seeds.root),
      only("figure", settings.root), only("figure", models.root), only("sweep", tasks.root)),
    command.root);
  return {
    root,
    parts: {rules: rules.root, seeds: seeds.root, settings: settings.root, models: models.root, grid: gridding, tasks: tasks.root, command: command.root},
    show({form, command: words}) {
      const {values} = form;
      root.dataset.kind = values.sweep === "1" ? "sweep" : "figure";
      rules.show([form.rules, values.rules]);
      seeds.show([Array.from({length: form.most_seeds}, (_, i) => [i + 1, i + 1]), values.seeds]);
      settings.show([values.settings, form.longest_text]);
      grid.show([values.grid, form.longest_text]);
      adding.show([[["", "Choose…"], ...form.fields], ""]);
      models.show([form.models, values.models]);
      tasks.show([form.tasks, values.tasks]);
      showSwitches(values.switches);
      showReady(form.ready);
      command.show(words);
    },
  };
}
