import {element} from "./canvas.js";

export function render({model}) {
  const legend = element("div", "readings");
  const cursor = element("div", "cursor");
  const slider = Object.assign(element("input"), {type: "range", min: 0, title: "Drag to go to any step"});
  slider.setAttribute("aria-label", "Timeline");
  let dragging = false;

  const place = () => { cursor.style.left = `${100 * slider.value / slider.max}%`; };
  const show = () => {
    const {step, span, legend: series, note} = model.state;
    slider.max = span;
    if (!dragging) slider.value = step;
    place();
    legend.replaceChildren(...series.map(({label, colour, dash, value}) => {
      const line = element("i");
      for (let i = 0; i < 3; i++) line.append(element("i"));
      line.style.cssText = `color: var(--${colour}); gap: ${dash === "solid" ? 0 : 2}px`;
      return element("span", "", line, `${label} `, element("b", "", value));
    }), element("span", "note", note));
  };
  slider.oninput = () => {
    slider.value = Math.min(slider.valueAsNumber, model.state.end);
    place();
    model.send_msg({seek: slider.valueAsNumber});
  };
  slider.onpointerdown = () => { dragging = true; };
  // After a drag, the arrow keys belong to the transport again.
  slider.onpointerup = slider.onpointercancel = () => {
    dragging = false;
    slider.blur();
  };
  model.on("state", show);
  show();
  return element("div", "", legend, element("div", "track", cursor, slider));
}
