import {element, whenChanged} from "explorer/kit/js/dom.js";
import {receiveFrames} from "explorer/kit/js/frames.js";
import {createFigure} from "explorer/views/reproduce/figure.js";
import {createSidebar, createToolbar} from "explorer/views/reproduce/form.js";
import {withAttributes} from "explorer/views/reproduce/parts.js";
import {createSweep} from "explorer/views/reproduce/sweep.js";

export function render({model}) {
  const send = (message) => model.send_msg(message);
  const [toolbar, sidebar, figure, sweep] = [createToolbar, createSidebar, createFigure, createSweep].map((create) => create(send));
  const problem = withAttributes(element("div", "card problem", "Loading the figures…"), {role: "status"});
  const main = withAttributes(element("div", "main-view", problem, figure.root, sweep.root), {tabindex: -1});
  figure.root.hidden = sweep.root.hidden = true;

  function arrange() {
    const hidden = (name) => model.hidden_parts.includes(name);
    for (const {parts} of [toolbar, sidebar, figure, sweep]) {
      for (const [name, part] of Object.entries(parts)) part.hidden = hidden(name);
    }
    for (const {root, parts} of [toolbar, sidebar]) root.hidden = Object.keys(parts).every(hidden);
  }
  model.on("hidden_parts", arrange);
  arrange();

  const showScene = whenChanged((scene) => {
    [figure.root.hidden, sweep.root.hidden] = [!scene?.plots, !scene?.cells];
    if (scene) (scene.plots ? figure : sweep).show(scene);
  });
  const root = element("div", "reproduce", toolbar.root, element("div", "body", sidebar.root, main));
  receiveFrames(model, (frame) => {
    toolbar.show(frame);
    sidebar.show(frame);
    [problem.textContent, problem.hidden] = [frame.problem, !frame.problem];
    showScene(frame.scene);
    root.dataset.ready = "";
  });
  model.on("remove", figure.remove);
  return root;
}
