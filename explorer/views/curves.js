import {createCurves} from "explorer/views/curve-chart.js";

export function render({model}) {
  const curves = createCurves((seek) => model.send_msg({seek}));
  const show = () => curves.show(JSON.parse(model.content));
  model.on("content", show);
  model.on("remove", curves.remove);
  show();
  return curves.root;
}
