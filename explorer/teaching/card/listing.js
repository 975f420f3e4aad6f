// The list of lessons, with how far the student has come, and their report.
import {button, element, saveFile} from "explorer/kit/js/dom.js";
import {answerKey, forgetAnswer, readAnswer, writeAnswer} from "explorer/teaching/card/answers.js";
import {reportOf} from "explorer/teaching/card/report.js";

export function reportButton(outlines, host) {
  return button("Download my report", async () =>
    saveFile("htm-lab-report.html", await reportOf(outlines, host.app)),
  );
}

export function lessonLink(label, name, place, host) {
  const link = Object.assign(element("a", "", label), {href: host.addressOf(name)});
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || host.recorded) return;
    event.preventDefault();
    host.send({open: name, place});
  };
  return link;
}

export function listing(outlines, host, redraw) {
  const entries = outlines.map(({name, title, parts}) => {
    const checked = parts.map((part) => Boolean(readAnswer(answerKey(name, part)).result));
    const count = checked.filter(Boolean).length;
    const progress = count === parts.length ? "✓ done" : count ? `${count} of ${parts.length}` : "";
    return element(
      "li",
      "",
      element(
        "div",
        "",
        lessonLink(title, name, Math.max(0, checked.indexOf(false)), host),
        element("span", "progress", progress),
      ),
    );
  });
  const name = Object.assign(element("input"), {value: readAnswer().name ?? "", maxLength: 200});
  name.oninput = () => writeAnswer({name: name.value});
  const clear = button("Clear my answers", async () => {
    if (!confirm("Clear your name and all your answers from this browser?")) return;
    writeAnswer(null);
    await Promise.all(
      outlines.flatMap(({name, parts}) => parts.map((part) => forgetAnswer(answerKey(name, part)))),
    );
    redraw();
  });
  return [
    element(host.recorded ? "h1" : "h2", "", "Lessons"),
    element(
      "p",
      "muted",
      "About five minutes each. Predict what the model will do, try it, and explain what you saw.",
    ),
    element("ol", "lessons", ...entries),
    element("label", "field", "Your name, for the report", name),
    element("div", "buttons", reportButton(outlines, host), clear),
    element(
      "p",
      "muted small",
      "Your answers stay in this browser, and nowhere else.",
      host.recorded
        ? ""
        : " After a lesson, the browser's Back button returns to the model that you have now.",
    ),
  ];
}
