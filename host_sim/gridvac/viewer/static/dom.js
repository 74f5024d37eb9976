// Users' text reaches the page through textContent and append alone, so it stays text.

export const byId = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const format = new Intl.NumberFormat("en", { maximumFractionDigits: 3 });
export const readable = (number) => format.format(number);

export function downloadToml(name, text) {
  make("a", { download: name, href: URL.createObjectURL(new Blob([text], { type: "application/toml" })) }).click();
}

export function showMessage(text) {
  setText(byId("alert-text"), text);
  byId("alert").hidden = !text;
}

/** Below any that is already shown. */
export function addMessage(text) {
  showMessage([byId("alert-text").textContent, text].filter(Boolean).join("\n"));
}
