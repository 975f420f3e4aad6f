// The lesson card, for the app and the static site alike. Its host has:
//   send(message)     {open, place}, or {press}: check, show, restart, index or close
//   addressOf(name)   where a lesson is
//   app               the address that recipes open at
//   recorded          whether the model is a recording
import {button, element} from "explorer/kit/js/dom.js";
import {lessonLink, listing, reportButton} from "explorer/teaching/card/listing.js";
import {createPart} from "explorer/teaching/card/part.js";

export function createLessonCard(outlines, host) {
  const root = element(host.recorded ? "div" : "aside", "lesson");
  if (!host.recorded) root.setAttribute("aria-label", "Lesson");
  let [part, goal] = [null, []];
  const quiet = (label, press) =>
    Object.assign(
      button(label, () => host.send({press})),
      {className: "quiet"},
    );

  function ending({lesson, place}) {
    if (place + 1 < lesson.parts.length) {
      const onward = Object.assign(
        button("Next part", () => host.send({open: lesson.name, place: place + 1})),
        {className: "primary"},
      );
      return [element("div", "buttons", onward, reportButton(outlines, host))];
    }
    const next = outlines[outlines.findIndex(({name}) => name === lesson.name) + 1];
    const onward = next
      ? element("p", "", "Next lesson: ", lessonLink(next.title, next.name, 0, host))
      : "";
    return [onward, reportButton(outlines, host)];
  }

  function pager({lesson, place}) {
    return element(
      "span",
      "pager",
      "Part",
      ...lesson.parts.map((title, i) => {
        const choice = Object.assign(
          button(i + 1, () => host.send({open: lesson.name, place: i})),
          {title},
        );
        choice.setAttribute("aria-pressed", String(i === place));
        return choice;
      }),
    );
  }

  function focusHeading() {
    const heading = /** @type {HTMLElement} */ (root.querySelector("h1, h2"));
    heading.tabIndex = -1;
    heading.focus();
  }

  function show(content) {
    const hadFocus = root.matches(":focus-within");
    const close = host.recorded ? "" : quiet("Close", "close");
    part = content && createPart(content, host, ending(content));
    if (part) {
      const introduction = Object.assign(element("div", "prose"), {
        innerHTML: content.introduction,
      });
      root.replaceChildren(
        element("div", "top", quiet("‹ Lessons", "index"), pager(content), close),
        element("h2", "", content.lesson.title),
        introduction,
        ...part.elements,
      );
      part.showGoal(goal);
    } else {
      root.replaceChildren(
        element("div", "top floating", close),
        ...listing(outlines, host, () => show(null)),
      );
    }
    root.scrollTop = 0;
    if (hadFocus) focusHeading();
  }

  return {
    root,
    show,
    showGoal(rows) {
      goal = rows;
      part?.showGoal(rows);
    },
    showOutcome: (outcome) => part?.showOutcome(outcome),
  };
}
