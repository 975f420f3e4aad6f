// One row of a series: the chart, every method's errors, and why. The site draws with this too.
import {button, element, whenChanged} from "explorer/kit/js/dom.js";
import {createChart} from "explorer/views/series/chart.js";
import {createInside} from "explorer/views/series/inside.js";
import {createOverview} from "explorer/views/series/overview.js";

const VIEWS = {inside: "Inside the model", why: "Why this forecast and score"};

function choice(label, pressed, onclick) {
  const made = button(label, onclick);
  made.setAttribute("aria-pressed", pressed);
  return made;
}

// The rows are made once, so that a button stays under the hand while its numbers change.
function createErrors(option) {
  const [measure, body, note] = [element("th"), element("tbody"), element("p", "muted")];
  const head = element("thead", "", element("tr", "", measure, element("th", "", "so far"), element("th", "", "in view")));
  const build = whenChanged((rows) => body.replaceChildren(...rows.map(([name, label, rival, drawn]) =>
    element("tr", drawn ? "drawn" : "", element("td", "", rival && option ? choice(label, drawn, () => option("rival", name)) : label), element("td"), element("td")))));
  return {
    root: element("div", "card errors", element("table", "", head, body), note),
    show(errors) {
      [measure.textContent, note.textContent] = [errors.measure, errors.note];
      build(errors.rows.map(({name, label, rival, drawn}) => [name, label, rival, drawn]));
      errors.rows.forEach(({cells}, i) => cells.forEach(([text, best], k) =>
        Object.assign(body.rows[i].cells[k + 1], {textContent: best ? `★ ${text}` : text, className: best ? "best" : ""})));
    },
  };
}

function createReasons() {
  const [title, sentence, terms] = [element("div", "question"), element("p"), element("table", "terms")];
  return {
    root: Object.assign(element("div", "card reasons", title, sentence, terms), {tabIndex: 0}),
    show(heading, {sentence: words, terms: rows, raised}) {
      [title.textContent, sentence.textContent] = [heading, words];
      title.classList.toggle("raised", Boolean(raised));
      terms.replaceChildren(...rows.map(([name, text, share, note]) => {
        const bar = element("i", share < 0 ? "negative" : "");
        bar.style.width = `${100 * Math.abs(share)}%`;
        return element("tr", "", element("td", "", name, element("span", "muted", note && ` · ${note}`)), element("td", "", text), element("td", "", bar));
      }));
    },
  };
}

// Without `send`, it only shows.
export function createSeriesBoard(send) {
  const option = send && ((name, value) => send({option: name, value}));
  const [title, place, keys, spans, views] = [element("b"), element("span", "muted"), element("div", "keys"), element("span", "spans"), element("div", "views")];
  const [chart, whole] = [createChart(send && ((alarm) => send({alarm}))), createOverview(send)];
  const [errors, forecast, alarm, aside] = [createErrors(option), createReasons(), createReasons(), createReasons()];
  const inside = createInside(send, aside.root);
  const chosen = element("span", "muted chosen");
  const heading = element("div", "heading", element("div", "", title, " ", place), spans);
  const main = element("div", "card board", heading, keys, chart.root, send ? whole.root : "");
  const why = element("div", "pane", forecast.root, alarm.root);
  const switcher = element("div", "switcher", views, chosen);
  let [hiddenParts, view] = [[], "why"];

  const showKeys = whenChanged((labels) => keys.replaceChildren(
    ...Object.entries({...labels, alarm: "alarm"}).filter(([, label]) => label)
      .map(([kind, label]) => element("span", "", element("i", `key-${kind}`), label))));
  const showLook = whenChanged((look) => {
    spans.replaceChildren("Rows in view ", ...look.spans.map((span) => choice(span.toLocaleString("en"), span === look.span, () => option("span", span))));
    views.replaceChildren(...Object.entries(VIEWS).map(([name, label]) => choice(label, name === look.view, () => option("view", name))));
  });

  function arrange(parts = hiddenParts) {
    hiddenParts = parts;
    errors.root.hidden = parts.includes("errors");
    why.hidden = view !== "why" || parts.includes("explanations");
    inside.root.hidden = view !== "inside" || parts.includes("inside");
    views.hidden = !send || parts.includes("explanations") || parts.includes("inside");
    switcher.hidden = views.hidden && why.hidden && inside.root.hidden;
    spans.hidden = !send;
  }

  return {
    root: element("div", "scenery series picture", element("div", "pane upper", main, errors.root), switcher, why, inside.root),
    arrange,
    addNote: (note) => heading.after(note),
    showOverview: whole.show,
    show(frame) {
      [title.textContent, place.textContent, chosen.textContent, view] = [frame.title, frame.place, frame.choices, frame.look.view];
      arrange();
      showKeys(frame.chart.labels);
      showLook(frame.look);
      errors.show(frame.errors);
      whole.showStep(frame.step);
      const ofForecast = ["Why this forecast?", frame.forecast];
      const ofAlarm = [frame.alarm.raised ? "◆ Why is this an alarm?" : "Why is this no alarm?", frame.alarm];
      if (frame.inside) {
        inside.show(frame.inside);
        aside.show(...frame.alarm.raised ? ofAlarm : ofForecast);
      } else {
        forecast.show(...ofForecast);
        alarm.show(...ofAlarm);
      }
      chart.show(frame);
    },
    remove: () => [chart, whole, inside].forEach((part) => part.remove()),
  };
}
