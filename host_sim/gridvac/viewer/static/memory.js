// What the browser keeps. It may refuse, and the page then starts afresh.

/** `kind` is "sessionStorage", which lasts as long as the tab, or "localStorage", which outlasts it. */
export function remember(key, value, kind = "sessionStorage") {
  try {
    window[kind].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function recall(key, kind = "sessionStorage") {
  try {
    return JSON.parse(window[kind].getItem(key));
  } catch {
    return null;
  }
}
