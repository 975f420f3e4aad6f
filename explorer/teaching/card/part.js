// One part of a lesson. Predict, Try, Explain and Why appear in turn.
import {button, dataUrlOf, element, findVisible} from "explorer/kit/js/dom.js";
import {pictureOf} from "explorer/kit/js/picture.js";
import {
  answerKey,
  answersAreKept,
  forgetAnswer,
  readAnswer,
  writeAnswer,
  writeFigure,
} from "explorer/teaching/card/answers.js";

const PAINTED_MILLISECONDS = 300; // A model that was just paused has one more frame to paint.
const MOST_PAUSES = 50;
const RECORDED = "This page is a recording. Press Play, or drag its slider, to see this done.";

// reading.py made this HTML from Markdown, with the author's own markup escaped.
const prose = (innerHTML) => Object.assign(element("div", "prose"), {innerHTML});
const primary = (label, onclick) => Object.assign(button(label, onclick), {className: "primary"});
const asNumber = (text) => Number(text.trim().replace("−", "-").replace(",", ".") || NaN);

// Just after a reload, Check can be pressed before the view has its first frame.
async function pictureOfView(recorded) {
  const pause = () => new Promise((resolve) => setTimeout(resolve, PAINTED_MILLISECONDS));
  for (let tries = 0; tries < MOST_PAUSES && !findVisible(".picture"); tries++) await pause();
  if (!recorded) await pause();
  return dataUrlOf(await pictureOf(findVisible(".picture"), 1.25));
}

function stageOf(number, title, ...children) {
  const heading = Object.assign(element("h4", "", element("span", "number", number), title), {
    tabIndex: -1,
  });
  return element("section", "", heading, ...children);
}

function judged({choices, number, tolerance}, prediction) {
  if (!choices)
    return {
      result: String(number),
      right: Math.abs(asNumber(prediction) - number) <= tolerance + 1e-9,
    };
  return {
    result: choices.join("; ") || "None of the choices. Did you change something else?",
    right: choices.includes(prediction),
  };
}

function predictionForm({choices, predict}, lock) {
  const inputs = choices.length
    ? choices.map((value) =>
        Object.assign(element("input"), {type: "radio", name: "prediction", value, required: true}),
      )
    : [
        Object.assign(element("input"), {
          name: "prediction",
          inputMode: "decimal",
          required: true,
          maxLength: 20,
          autocomplete: "off",
        }),
      ];
  const labels = inputs.map((input, i) =>
    choices.length
      ? element("label", "choice", input, element("span", "", choices[i]))
      : element("label", "field", "Your number", input),
  );
  const submit = primary("Lock in my prediction");
  const fields = element("fieldset", "", element("legend", "", prose(predict)), ...labels);
  const form = element("form", "", fields, submit);
  form.dataset.arrows = "";
  inputs[0].oninput = () =>
    choices.length ||
    inputs[0].setCustomValidity(Number.isFinite(asNumber(inputs[0].value)) ? "" : "Type a number.");
  form.onsubmit = (event) => {
    event.preventDefault();
    lock(new FormData(form).get("prediction"));
  };
  const show = (prediction) => {
    fields.disabled = submit.hidden = Boolean(prediction);
    inputs.forEach((input) =>
      Object.assign(
        input,
        choices.length ? {checked: input.value === prediction} : {value: prediction ?? ""},
      ),
    );
  };
  return {form, show};
}

// `ending` is shown last: where to go next.
export function createPart(content, host, ending) {
  const key = answerKey(content.lesson.name, content.title);
  const save = (changes, reveal) => {
    writeAnswer(changes, key);
    refresh();
    reveal?.firstChild.focus({preventScroll: true});
    reveal?.scrollIntoView({behavior: "smooth", block: "start"});
  };
  const {question, prompt} = content;
  const prediction = predictionForm(content, (text) =>
    save({prediction: text, question, prompt}, trying),
  );
  const [checklist, verdict] = [element("ul", "checklist"), element("div", "verdict")];
  const check = Object.assign(
    primary("Check", () => host.send({press: "check"})),
    {disabled: true},
  );
  const showMe = button("Show me", () => {
    if (!readAnswer(key).result) save({helped: true});
    host.send({press: "show"});
  });
  const trying = stageOf(
    2,
    "Try",
    prose(content.try),
    host.recorded ? element("p", "muted small", RECORDED) : "",
    checklist,
    element(
      "div",
      "buttons",
      check,
      showMe,
      button("Start again", () => host.send({press: "restart"})),
    ),
  );
  const words = Object.assign(element("textarea"), {
    rows: 3,
    maxLength: 5000,
    value: readAnswer(key).explanation ?? "",
  });
  words.oninput = () => writeAnswer({explanation: words.value}, key);
  const reveal = primary("Compare with ours", () => save({revealed: true}, why));
  const explaining = stageOf(
    3,
    "Explain",
    verdict,
    prose(content.explain),
    element("label", "field", "In your own words", words),
    reveal,
  );
  const why = stageOf(4, "Why", prose(content.why), ...ending);
  const unkept = element(
    "p",
    "warning",
    "This browser will not store your answers. Download your report before you leave.",
  );
  const forget = Object.assign(
    button("Clear my answers to this part", () => {
      if (words.value && !confirm("Clear your prediction and your explanation?")) return;
      forgetAnswer(key);
      words.value = "";
      refresh();
      host.send({press: "restart"});
    }),
    {className: "quiet"},
  );

  function refresh() {
    const answer = readAnswer(key);
    prediction.show(answer.prediction);
    [trying.hidden, explaining.hidden, why.hidden] = [
      !answer.prediction,
      !answer.result,
      !answer.revealed,
    ];
    [reveal.hidden, forget.hidden, unkept.hidden] = [
      Boolean(answer.revealed),
      !answer.prediction,
      answersAreKept(),
    ];
    check.hidden = Boolean(answer.result); // What was found stays, however the model moves on.
    if (!answer.result) return;
    verdict.dataset.right = answer.right;
    verdict.replaceChildren(
      element(
        "b",
        "",
        answer.right ? "✓ As you predicted" : `✗ You predicted: ${answer.prediction}`,
      ),
      element("div", "", `The model says: ${answer.result}`),
      element("div", "small", answer.readings.join(" · ")),
    );
  }

  refresh();
  return {
    elements: [
      element("h3", "", content.title),
      prose(content.setting),
      stageOf(1, "Predict", prediction.form),
      trying,
      explaining,
      why,
      unkept,
      forget,
    ],
    showGoal(rows) {
      check.disabled = !rows.length || rows.some(({met}) => !met);
      checklist.replaceChildren(
        ...rows.map(({wanted, now, met}) =>
          element(
            "li",
            met ? "met" : "",
            element("span", "tick", met ? "✓" : "○"),
            element("span", "", wanted, element("span", "muted", met ? "" : ` (now ${now})`)),
          ),
        ),
      );
    },
    // The result is saved after its figure, so that no reload can leave one without the other.
    async showOutcome(outcome) {
      await writeFigure(
        key,
        pictureOfView(host.recorded).catch(() => null),
      );
      save(
        {
          ...judged(outcome, readAnswer(key).prediction),
          readings: outcome.readings,
          link: outcome.link,
        },
        explaining,
      );
    },
  };
}
