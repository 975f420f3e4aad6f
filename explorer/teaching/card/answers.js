// The student's answers, kept in their browser. Words go in localStorage, which is written at once,
// and figures in IndexedDB, which has room for them. Where a browser forbids both, they last a page.
import {finished} from "explorer/kit/js/stored-files.js";

const ANSWERS_KEY = "htm-explorer:answers:1:";
const STUDENT = "student";
const unstored = new Map();

export const answerKey = (lesson, title) => JSON.stringify([lesson, title]);
export const answersAreKept = () => !unstored.size;

export function readAnswer(key = STUDENT) {
  try {
    return unstored.get(key) ?? JSON.parse(localStorage.getItem(ANSWERS_KEY + key)) ?? {};
  } catch {
    return {};
  }
}

export function writeAnswer(changes, key = STUDENT) {
  const answer = changes && {...readAnswer(key), ...changes};
  try {
    if (answer) localStorage.setItem(ANSWERS_KEY + key, JSON.stringify(answer));
    else localStorage.removeItem(ANSWERS_KEY + key);
    unstored.delete(key);
  } catch {
    unstored.set(key, answer ?? {});
  }
}

async function figureStore() {
  const request = indexedDB.open("htm-explorer", 1);
  request.onupgradeneeded = () => request.result.createObjectStore("figures");
  return (await finished(request)).transaction("figures", "readwrite").objectStore("figures");
}

const pageFigures = new Map();

// A figure is a promise of a data URL, so that a report asked for meanwhile waits for it.
export async function writeFigure(key, figure) {
  pageFigures.set(key, figure);
  const made = await figure;
  try {
    const store = await figureStore();
    if (made) store.put(made, key);
    else store.delete(key);
    // A reload would undo a transaction that is not yet complete.
    await new Promise((done) =>
      Object.assign(store.transaction, {oncomplete: done, onabort: done}),
    );
  } catch {
    // The figure then lasts as long as the page.
  }
}

export const readFigure = (key) =>
  pageFigures.get(key) ??
  figureStore()
    .then((store) => finished(store.get(key)))
    .catch(() => null);

export function forgetAnswer(key) {
  writeAnswer(null, key);
  return writeFigure(key, null);
}
