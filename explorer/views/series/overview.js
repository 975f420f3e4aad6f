// The whole series as a timeline: what has been read, its alarms, and the row on screen.
import {blank, keepDrawn, themeColours} from "explorer/kit/js/canvas.js";
import {button, element, whenChanged} from "explorer/kit/js/dom.js";

export function createOverview(send) {
  const [canvas, cursor, marks] = [element("canvas"), element("div", "now"), element("div")];
  const slider = Object.assign(element("input"), {type: "range", min: 0, value: 0});
  slider.setAttribute("aria-label", "Timeline");
  let [whole, step, dragging] = [null, 0, false];

  function draw() {
    const {pen, width, height} = blank(canvas);
    if (!whole) return;
    const [lows, highs] = whole.envelope;
    const across = width * whole.known / whole.length / lows.length;
    pen.fillStyle = themeColours().muted;
    lows.forEach((low, i) => {
      if (low === null) return;
      const [bottom, top] = [Math.min(low, highs[i - 1] ?? low), Math.max(highs[i], lows[i - 1] ?? low)];  // Joined to the bin before.
      pen.fillRect(i * across, height * (1 - top / 1000), Math.max(1, across), Math.max(1, height * (top - bottom) / 1000));
    });
  }

  const place = () => {
    if (!dragging) slider.value = step;
    cursor.style.left = `${100 * slider.value / slider.max}%`;
  };
  slider.oninput = () => {
    step = slider.valueAsNumber;
    place();
    send({seek: step});
  };
  slider.onpointerdown = () => { dragging = true; };
  slider.onpointerup = slider.onpointercancel = () => {
    dragging = false;
    slider.blur();
  };
  const showAlarms = whenChanged(([alarms, length]) => marks.replaceChildren(...alarms.map((row) => {
    const mark = Object.assign(button("", () => send({alarm: row})), {className: "alarm-mark"});
    mark.setAttribute("aria-label", `Alarm at row ${row.toLocaleString("en")}`);
    mark.style.left = `${100 * (row + 1) / length}%`;
    return mark;
  })));
  return {
    root: element("div", "whole", canvas, cursor, slider, marks),
    show(next) {
      if (!(whole = next)) return;
      slider.max = whole.length;
      showAlarms([whole.alarms, whole.length]);
      place();
      draw();
    },
    showStep(next) {
      step = next;
      place();
    },
    remove: keepDrawn(canvas, draw),
  };
}
