import {button, copyText, element} from "explorer/kit/js/dom.js";

const MOST_PASTED = 2_000_000;  // Characters. More would not fit in one message.

// Each makes one field of a table's form. An `answer` with no value leaves the option to the reader.
const FIELDS = {
  question: ({label, choices}, answer) =>
    element("div", "question", element("p", "", label), ...choices.map((choice) => button(choice.label, () => answer(choice.value)))),
  menu({label, choices}, answer) {
    const select = element("select", "", ...choices.map((choice) => new Option(choice.label, choice.label, false, choice.chosen)));
    select.onchange = () => answer(choices[select.selectedIndex].value);
    return element("label", "row", label, select);
  },
  ticks({label, choices}, answer) {
    const boxes = choices.map(([value, checked]) => Object.assign(element("input"), {type: "checkbox", value, checked}));
    const group = element("div", "row ticks", label, element("div", "", ...boxes.map((box) => element("label", "", box, box.value))));
    group.setAttribute("role", "group");
    group.setAttribute("aria-label", label);
    group.onchange = () => answer(boxes.filter((box) => box.checked).map((box) => box.value));
    return group;
  },
  box({option, label, text, blank, choices}, answer) {
    const input = Object.assign(element("input"), {value: text, placeholder: blank, spellcheck: false});
    input.setAttribute("list", option);
    input.onchange = () => answer(input.value.trim() || undefined);
    const examples = Object.assign(element("datalist", "", ...choices.map((choice) => new Option(choice))), {id: option});
    return element("label", "row", label, input, examples);
  },
};

// The folds are made once, so that they stay open while the table is read again.
function createTableForm(send) {
  const [main, rest, code, caveat] = [element("div"), element("div"), element("code"), element("p")];
  const more = element("details", "", element("summary", "", "More about the file"), rest);
  const copy = button("Copy", async () => { copy.textContent = await copyText(code.textContent, command) ? "Copied" : "Copy"; });
  const command = element("details", "", element("summary", "", "The same as a command"), code, caveat, copy);
  const root = element("div", "understood", main, more, command);
  const field = (each) => FIELDS[each.kind](each, (value) => send({option: each.option, value}));
  return {
    root,
    show(table) {
      root.hidden = !table;
      if (!table) return;
      const {heading, facts = "", notes = [], fields = [], more: others = []} = table;
      main.replaceChildren(element("b", "", heading), element("p", "", facts), ...notes.map((note) => element("p", "note", note)), ...fields.map(field));
      rest.replaceChildren(...others.map(field));
      [more.hidden, command.hidden, code.textContent, copy.textContent] = [!others.length, !table.command, table.command ?? "", "Copy"];
      caveat.textContent = table.edited ? "It has today's settings from the first row, learning on, and no injections." : "";
    },
  };
}

export function render({model}) {
  const send = (message) => model.send_msg(message);
  const own = Object.assign(new Option("", ""), {disabled: true, hidden: true});
  const sets = element("select", "", own, ...[...Map.groupBy(model.sets, ({group}) => group)].map(([label, members]) =>
    Object.assign(element("optgroup", "", ...members.map(({name, label, download}) => new Option(download ? `${label} (download)` : label, name))), {label})));
  sets.onchange = () => send({set: sets.value});
  const [about, table, working] = [element("p"), createTableForm(send), element("p", "note", "Reading…")];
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
    table.show(source.table);
  };
  model.on(["source", "busy", "pasting"], show);
  show();
  return element("div", "source", element("label", "", element("b", "", "Series"), sets), about, warning, working, table.root, paste);
}
