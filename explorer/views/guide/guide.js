// guide.py puts GLOSSARY and GUIDE_STYLE in front of this.
import {element, shadowed} from "../dom.js";
import {glossaryDialog, sharingDialog} from "./dialogs.js";
import {explainTerms} from "./tips.js";
import {createTour} from "./tour.js";

export function render({model}) {
  // Outside the header, which a link may hide.
  const layer = element("div");
  const holder = shadowed("", [GUIDE_STYLE], layer);
  document.body.append(holder);
  const stopExplaining = explainTerms(layer, GLOSSARY, () => model.tab);
  const tour = createTour(layer, (message) => model.send_msg(message));
  if (model.offer_tour && window === window.top) tour.offer();
  model.on("offer_tour", tour.withdraw);

  model.on("msg:custom", ({show, groups}) => {
    if (show === "tour") return tour.start();
    const dialog = show === "glossary" ? glossaryDialog(GLOSSARY) : sharingDialog(JSON.parse(groups));
    layer.append(dialog);
    dialog.onclose = () => dialog.remove();
    dialog.showModal();
  });
  model.on("remove", () => {
    stopExplaining();
    holder.remove();
  });
  return element("span");
}
