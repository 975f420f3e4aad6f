import {element, shadowed} from "explorer/kit/js/dom.js";
import {glossaryDialog, sharingDialog} from "explorer/teaching/guide/dialogs.js";
import {explainTerms} from "explorer/teaching/guide/tips.js";
import {createTour} from "explorer/teaching/guide/tour.js";

export function render({model}) {
  const terms = JSON.parse(model.terms);
  // Outside the header, which a link may hide.
  const layer = element("div");
  const holder = shadowed("", [model.css], layer);
  document.body.append(holder);
  const stopExplaining = explainTerms(
    layer,
    terms,
    () => model.tab,
    () => model.controls,
  );
  const tour = createTour(layer, (message) => model.send_msg(message));
  if (model.offer_tour && window === window.top) tour.offer();
  model.on("offer_tour", tour.withdraw);

  model.on("msg:custom", ({show, groups}) => {
    if (show === "tour") return tour.start();
    const dialog = show === "glossary" ? glossaryDialog(terms) : sharingDialog(JSON.parse(groups));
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
