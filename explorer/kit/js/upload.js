// The browser's half of upload.py. It sends a file piece by piece, as the server asks.
import {dataUrlOf, element} from "explorer/kit/js/dom.js";
import {dropOldFiles, storedFile, storeFile} from "explorer/kit/js/stored-files.js";

const PIECE_BYTES = 2 ** 21;

// Returns a function that sends one file, after any that is still on its way.
function createSender(model, showShare) {
  let [file, done, queue] = [null, () => {}, Promise.resolve()];
  async function sendFrom(start) {
    const {name, size} = file;
    showShare(start / (size || 1));
    try {
      // Of a file that is too large, only the size is sent.
      const url =
        size > model.max_bytes ? "" : await dataUrlOf(file.slice(start, start + PIECE_BYTES));
      model.send_msg({name, size, start, piece: url.split(",")[1] ?? ""});
    } catch {
      done();
    }
  }
  model.on("msg:custom", ({from, keep, name, content}) => {
    if (content) return storeFile(keep, new File([content], name));
    if (from !== undefined) return sendFrom(from);
    if (keep) storeFile(keep, file);
    return done();
  });
  return (next) => {
    queue = queue
      .then(
        () =>
          new Promise((resolve) => {
            [file, done] = [next, resolve];
            sendFrom(0);
          }),
      )
      .then(() => showShare(null));
  };
}

function fetchCopies(model) {
  const send = createSender(model, () => {});
  const fetchWanted = () =>
    model.wanted.forEach((digest) => storedFile(digest).then((file) => file && send(file)));
  model.on("wanted", fetchWanted);
  dropOldFiles().then(fetchWanted);
  return element("span");
}

export function render({model}) {
  if (!model.label) return fetchCopies(model);
  const input = Object.assign(element("input"), {type: "file", accept: model.accept, hidden: true});
  const button = element("button", "", model.label);
  const send = createSender(model, (share) => {
    button.disabled = share !== null;
    button.textContent = share === null ? model.label : `Sending… ${Math.round(100 * share)}%`;
  });
  button.onclick = () => input.click();
  input.onchange = () => {
    const [file] = input.files;
    input.value = ""; // Or choosing the same file again would go unnoticed.
    if (file) send(file);
  };
  // A file dropped anywhere on the page goes to the button that is in view.
  const onDrag = (event) => {
    if (!event.dataTransfer.types.includes("Files") || !button.checkVisibility()) return;
    event.preventDefault();
    const [file] = event.dataTransfer.files;
    if (event.type === "drop" && file && !button.disabled) send(file);
  };
  for (const type of ["dragover", "drop"]) {
    window.addEventListener(type, onDrag);
    model.on("remove", () => window.removeEventListener(type, onDrag));
  }
  return element("span", "", button, input);
}
