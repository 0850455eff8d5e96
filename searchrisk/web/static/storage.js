// What the browser keeps across a reload.
import { notify } from "./notice.js";

const PREFIX = "searchrisk.1.";

export const storageKey = (name) => PREFIX + name;

const complain = () =>
  notify("The browser has no room to keep this. Save it to a file before you reload.", "error");

// The stores go by name, since a browser that forbids them throws at their very mention.
export const ALL_TABS = "localStorage";
export const THIS_TAB = "sessionStorage";

function attempt(action, onFailure) {
  try {
    return action();
  } catch {
    return onFailure();
  }
}

export const recall = (name, store = ALL_TABS) =>
  attempt(
    () => JSON.parse(window[store].getItem(storageKey(name))),
    () => null,
  );

export const remember = (name, value, store = ALL_TABS) =>
  attempt(() => window[store].setItem(storageKey(name), JSON.stringify(value)), complain);

export const forget = (name) => localStorage.removeItem(storageKey(name));

export const namesStartingWith = (start) =>
  attempt(
    () => Object.keys(localStorage),
    () => [],
  )
    .filter((key) => key.startsWith(storageKey(start)))
    .map((key) => key.slice(PREFIX.length));

function inDatabase(mode, ask) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("searchrisk");
    opening.onupgradeneeded = () => opening.result.createObjectStore("large");
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("large", mode);
      const request = ask(transaction.objectStore("large"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
    };
  });
}

/** These two are for what may pass the 5 MB of `localStorage`. */
export const recallLarge = (name) =>
  inDatabase("readonly", (store) => store.get(name)).catch(() => undefined);

export const rememberLarge = (name, value) =>
  inDatabase("readwrite", (store) => store.put(value, name)).catch(complain);
