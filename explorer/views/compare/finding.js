import {createFinding} from "explorer/views/compare/finding-card.js";

export function render({model}) {
  const finding = createFinding((message) => model.send_msg(message));
  model.on("finding", () => finding.show(model.finding));
  model.on("remove", finding.remove);
  finding.show(model.finding);
  return finding.root;
}
