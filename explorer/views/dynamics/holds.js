import {element} from "explorer/kit/js/dom.js";

export function render({model}) {
  const row = element("div", "hold-row");
  const held = new Set();
  const hold = (name, on) => {
    if (on === held.has(name)) return;
    held[on ? "add" : "delete"](name);
    model.send_msg({name, on});
  };
  const releaseAll = () => [...held].forEach((name) => hold(name, false));

  const light = () => model.buttons.forEach(([name], i) => {
    const on = model.lit.includes(name);
    row.children[i]?.classList.toggle("lit", on);
    row.children[i]?.lastChild.setAttribute("aria-pressed", on);
  });
  const build = () => {
    row.replaceChildren(...model.buttons.map(([name, label], i) => {
      const [button, lock] = [element("button", "hold", `Hold: ${label}`), element("button", "lock", "Lock")];
      button.title = `On while you hold this, or the ${i + 1} key`;
      button.onpointerdown = (event) => {
        button.setPointerCapture(event.pointerId);
        hold(name, true);
      };
      button.onlostpointercapture = () => hold(name, false);
      button.onkeydown = button.onkeyup = (event) => {
        if ([" ", "Enter"].includes(event.key)) hold(name, event.type === "keydown");
      };
      button.oncontextmenu = (event) => event.preventDefault();
      lock.setAttribute("aria-label", `Lock ${label}`);
      lock.title = "On until you click again";
      lock.onclick = () => model.send_msg({name, on: !model.lit.includes(name)});
      return element("span", "", button, lock);
    }));
    light();
  };
  const onKey = (event) => {
    const [name] = model.buttons[Number(event.key) - 1] ?? [];
    if (!name) return;
    const typing = event.composedPath()[0].matches?.("input[type=text], textarea, select");
    const elsewhere = typing || event.altKey || event.ctrlKey || event.metaKey || !row.checkVisibility();
    if (event.type === "keyup" || !elsewhere) hold(name, event.type === "keydown");
  };
  const listeners = Object.entries({keydown: onKey, keyup: onKey, blur: releaseAll});
  for (const [type, listener] of listeners) window.addEventListener(type, listener);
  model.on("remove", () => listeners.forEach(([type, listener]) => window.removeEventListener(type, listener)));
  model.on("buttons", build);
  model.on("lit", light);
  build();
  return row;
}
