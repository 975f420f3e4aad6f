import {button, element} from "explorer/kit/js/dom.js";

const MOST_PASTED = 2_000_000;  // Characters. More would not fit in one message.

function tableChoice({option, label, options, chosen}, open, send) {
  if (open) return element("div", "question", element("p", "", label), ...options.map((each) => button(each, () => send({option, label: each}))));
  const select = element("select", "", ...options.map((each) => new Option(each, each, false, each === chosen)));
  select.onchange = () => send({option, label: select.value});
  return element("label", "row", label, select);
}

function understood({name, facts, notes, choices, open}, send) {
  return [
    element("b", "", open ? `A question about ${name}` : `Understood from ${name}`),
    element("p", "", facts),
    ...notes.map((note) => element("p", "note", note)),
    ...choices.map((choice) => tableChoice(choice, open, send)),
  ];
}

export function render({model}) {
  const send = (message) => model.send_msg(message);
  const own = Object.assign(new Option("", ""), {disabled: true, hidden: true});
  const sets = element("select", "", own, ...[...Map.groupBy(model.sets, ({group}) => group)].map(([label, members]) =>
    Object.assign(element("optgroup", "", ...members.map(({name, label, download}) => new Option(download ? `${label} (download)` : label, name))), {label})));
  sets.onchange = () => send({set: sets.value});
  const [about, table, working] = [element("p"), element("div", "understood"), element("p", "note", "Reading…")];
  const warning = element("p", "note");
  working.setAttribute("role", "status");
  const pasted = Object.assign(element("textarea"), {rows: 4, spellcheck: false, wrap: "off"});
  pasted.setAttribute("aria-label", "Pasted table");
  const use = button("Use this table", () => {
    pasted.setCustomValidity(pasted.value.length > MOST_PASTED ? "That is too much to paste. Open it as a file." : "");
    if (pasted.reportValidity()) send({pasted: pasted.value});
  });
  const paste = element("details", "", element("summary", "", "Paste a table"), pasted, use);

  const show = () => {
    const {source, busy} = model;
    [working.hidden, paste.hidden] = [!busy, !model.pasting];
    if (busy) return;
    [own.textContent, sets.value, about.textContent] = [source.label ?? "", source.set ?? "", source.about ?? ""];
    warning.textContent = source.warning ?? "";
    table.hidden = !source.table;
    table.replaceChildren(...source.table ? understood(source.table, send) : []);
  };
  model.on(["source", "busy", "pasting"], show);
  show();
  return element("div", "source", element("label", "", element("b", "", "Series"), sets), about, warning, working, table, paste);
}
