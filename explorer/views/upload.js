import {dataUrlOf, element} from "explorer/kit/js/dom.js";

const PIECE_BYTES = 2 ** 21;

// Sends the file piece by piece as the server asks. Of one that is too large, only its size.
export function render({model}) {
  const input = Object.assign(element("input"), {type: "file", accept: model.accept, hidden: true});
  const button = element("button", "", model.label);
  let file;
  const sendFrom = async (start) => {
    const {name, size} = file;
    const refused = size > model.max_bytes;
    button.disabled = true;
    let last = true;
    try {
      const piece = refused ? "" : (await dataUrlOf(file.slice(start, start + PIECE_BYTES))).split(",")[1] ?? "";
      model.send_msg({name, size, start, piece});
      last = refused || start + PIECE_BYTES >= size;
    } finally {
      button.disabled = !last;
      button.textContent = last ? model.label : `Sending… ${Math.round(100 * start / size)}%`;
    }
  };
  button.onclick = () => input.click();
  input.onchange = () => {
    [file] = input.files;
    input.value = "";  // Or choosing the same file again would go unnoticed.
    if (file) sendFrom(0);
  };
  // A file dropped anywhere on the page goes to the button that is in view.
  const onDrag = (event) => {
    if (!event.dataTransfer.types.includes("Files") || !button.checkVisibility()) return;
    event.preventDefault();
    if (event.type !== "drop" || button.disabled) return;
    [file] = event.dataTransfer.files;
    if (file) sendFrom(0);
  };
  for (const type of ["dragover", "drop"]) {
    window.addEventListener(type, onDrag);
    model.on("remove", () => window.removeEventListener(type, onDrag));
  }
  model.on("msg:custom", (message) => {
    if (message.refused) Object.assign(button, {disabled: false, textContent: model.label});
    else sendFrom(message.from);
  });
  return element("span", "", button, input);
}
