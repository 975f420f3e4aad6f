// All of a student's answers as one HTML file. It is built of elements, so their words stay words.
import {element} from "explorer/kit/js/dom.js";
import {answerKey, readAnswer, readFigure} from "explorer/teaching/card/answers.js";

const REPORT_STYLE = `
body { max-width: 860px; margin: 32px auto; padding: 0 16px; font: 15px/1.5 system-ui, sans-serif; color: #17212e; overflow-wrap: anywhere; }
h2 { margin-top: 40px; border-bottom: 1px solid #d3dae3; }
section { break-inside: avoid; }
dl { display: grid; grid-template-columns: 9em minmax(0, 1fr); gap: 4px 12px; }
dt { color: #556377; }
dd { margin: 0; white-space: pre-wrap; }
img { max-width: 100%; border: 1px solid #d3dae3; border-radius: 8px; }
a { font-size: 11px; word-break: break-all; }`;

async function reportSection(key, title, answer, app) {
  const address = answer.link && `${app}?${new URLSearchParams(answer.link)}`;
  const rows = [
    ["Question", answer.question],
    ["Prediction", answer.prediction],
    [
      "The model",
      answer.result ? [answer.result, ...answer.readings].join("\n") : "Not checked yet.",
    ],
    [
      "Verdict",
      answer.result &&
        `${answer.right ? "✓ As predicted" : "✗ Not as predicted"}${answer.helped ? ", after Show me" : ""}`,
    ],
    ["To explain", answer.prompt],
    ["Explanation", answer.explanation || "None given."],
    ["Recipe", address && Object.assign(element("a", "", address), {href: address})],
  ].filter(([, value]) => value);
  const list = element(
    "dl",
    "",
    ...rows.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]),
  );
  const src = answer.result && (await readFigure(key));
  const figure = src
    ? Object.assign(element("img"), {src, alt: "The model when the answer was checked"})
    : "";
  return element("section", "", element("h3", "", title), list, figure);
}

export async function reportOf(outlines, app) {
  const [body, answers] = [[], []];
  for (const {name, title, parts} of outlines) {
    const begun = parts
      .map((part) => [answerKey(name, part), part, readAnswer(answerKey(name, part))])
      .filter(([, , answer]) => answer.prediction);
    if (begun.length)
      body.push(
        element("h2", "", title),
        ...(await Promise.all(begun.map((each) => reportSection(...each, app)))),
      );
    answers.push(...begun.map(([, , answer]) => answer));
  }
  const [checked, right] = ["result", "right"].map(
    (field) => answers.filter((answer) => answer[field]).length,
  );
  const all = outlines.flatMap(({parts}) => parts).length;
  const heading = ["HTM Explorer lab report", readAnswer().name].filter(Boolean).join(": ");
  const summary = `${new Date().toLocaleString()}. ${checked} of ${all} parts checked, ${right} as predicted.`;
  const page = element(
    "html",
    "",
    element("head", "", element("title", "", heading), element("style", "", REPORT_STYLE)),
    element("body", "", element("h1", "", heading), element("p", "", summary), ...body),
  );
  page.lang = "en";
  page.firstElementChild.insertAdjacentHTML(
    "afterbegin",
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width">',
  );
  return new Blob(["<!doctype html>\n", page.outerHTML], {type: "text/html"});
}
