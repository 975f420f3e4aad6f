// Making elements, and handing things to the browser.

// An element with text or other elements inside. Text is never parsed as markup.
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function button(label, onclick) {
  return Object.assign(element("button", "", label), {onclick});
}

// Rebuilding elements at every frame would be slow, and would take a button from under the hand.
export function whenChanged(show) {
  let last;
  return (value) => {
    const text = JSON.stringify(value);
    if (text !== last) show(value);
    last = text;
  };
}

// An element whose children see only these style sheets.
export function shadowed(className, sheets, ...children) {
  const host = element("div", className);
  host.attachShadow({mode: "open"}).append(element("style", "", sheets.join("\n")), ...children);
  return host;
}

export function saveFile(name, blob) {
  const link = Object.assign(element("a"), {href: URL.createObjectURL(blob), download: name});
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// A classroom is served over plain HTTP, where there is no `navigator.clipboard`.
export async function copyText(text, parent = document.body) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text).then(() => true, () => false);
  const box = parent.appendChild(Object.assign(element("textarea"), {value: text}));
  box.select();
  const copied = document.execCommand("copy");
  box.remove();
  return copied;
}

export const dataUrlOf = (blob) => new Promise((resolve, reject) => {
  const reader = Object.assign(new FileReader(), {onload: () => resolve(reader.result), onerror: reject});
  reader.readAsDataURL(blob);
});
