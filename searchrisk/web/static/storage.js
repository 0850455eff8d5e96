// What the browser keeps across a reload.
import { notify } from "./notice.js";

export const storageKey = (name) => `searchrisk.1.${name}`;

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(storageKey(name)));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(storageKey(name), JSON.stringify(value));
  } catch {
    notify("The browser has no room to keep this. Save it to a file before you reload.", "error");
  }
}
