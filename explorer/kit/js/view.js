// The browser's half of host.py: loads a tab's view.js, and gives it frames one at a time.
//
// A view.js exports `createView(host)`, which returns {root, show(frame, current), report?, remove?}.
// `current` is false for a frame that was made before the view's latest gesture. The host has:
//   act(name, ...arguments)   calls an action of the tab's controller
//   shows(name)               whether a link or a lesson leaves this control in view
//   still(name)               the element of one of the spec's `stills`
//   recorded                  true on the static site, where only `act("seek", step)` does anything
// An element with `data-hide="name"` is hidden along with that name.
import {button, element} from "explorer/kit/js/dom.js";

const STARTING =
  "Starting… On the very first start the models are compiled, which takes up to half a minute.";

export function hideControls(root, shows) {
  for (const part of root.querySelectorAll("[data-hide]")) {
    part.classList.toggle("withheld", !part.dataset.hide.split(" ").some(shows));
  }
}

function createStatus(onCancel) {
  const [words, bar, cancel] = [
    element("span", "", STARTING),
    element("progress"),
    button("Cancel", onCancel),
  ];
  const root = element("div", "busy", words, bar, cancel);
  root.setAttribute("role", "status");
  bar.setAttribute("aria-label", "Progress");
  cancel.hidden = true;
  return {
    root,
    show(status) {
      root.hidden = !status;
      if (!status) return;
      const [label, share] = status;
      const waiting = label.endsWith(".");
      [words.textContent, bar.hidden, cancel.hidden] = [
        waiting ? label : `${label}…`,
        waiting,
        false,
      ];
      if (share === null) bar.removeAttribute("value");
      else bar.value = share;
    },
  };
}

export function render({model}) {
  let [gestures, hidden, parts] = [0, [], {}];
  const host = {
    act: (name, ...args) =>
      model.send_msg({action: name, args: JSON.stringify(args), number: ++gestures}),
    shows: (name) => !hidden.includes(name),
    still: (name) => model.get_child("stills")[model.still_names.indexOf(name)],
    recorded: false,
  };
  const status = createStatus(() => host.act("cancel"));
  const root = element("div", "view-root", status.root);

  function draw(view, message) {
    const about = JSON.parse(message.about);
    status.show(about.status);
    hidden = about.hidden ?? hidden;
    if (message.frame) {
      const frame = JSON.parse(message.frame);
      parts = about.keys
        ? Object.fromEntries(about.keys.map((key) => [key, key in frame ? frame[key] : parts[key]]))
        : frame;
      view.root.classList.remove("withheld");
      view.show(parts, about.heard >= gestures);
    }
    if (about.hidden) hideControls(root, host.shows);
  }

  import(model.script).then(({createView}) => {
    const view = createView(host);
    view.root.classList.add("withheld");
    if (!view.root.querySelector(".picture")) view.root.classList.add("picture");
    root.prepend(view.root);
    model.on("remove", () => view.remove?.());
    model.on("msg:custom", (message) =>
      requestAnimationFrame(() => {
        if (message.report) return view.report(JSON.parse(message.report));
        model.send_msg({painted: true}); // First, so that the next frame is made while this is drawn.
        return draw(view, message);
      }),
    );
    model.send_msg({painted: false});
  });
  return root;
}
