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

/** These two are for what each tab has of its own, and a new tab takes from the last one used. */
export const recallOwn = (name) => recall(name, THIS_TAB) ?? recall(name);

export function rememberOwn(name, value) {
  for (const store of [THIS_TAB, ALL_TABS]) remember(name, value, store);
}

export const forget = (name) =>
  attempt(
    () => localStorage.removeItem(storageKey(name)),
    () => {},
  );

const namesStartingWith = (start) =>
  attempt(
    () => Object.keys(localStorage),
    () => [],
  )
    .filter((key) => key.startsWith(storageKey(start)))
    .map((key) => key.slice(PREFIX.length));

/** All that is kept under names with that start, each with its `name`, the last `changed` first. */
export const recallAll = (start) =>
  namesStartingWith(start)
    .map((name) => ({ name, ...recall(name) }))
    .sort((a, b) => b.changed - a.changed);

export const newName = (start) => start + Math.random().toString(36).slice(2);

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

/** These are for what may pass the 5 MB of `localStorage`. */
export const recallLarge = (name) =>
  inDatabase("readonly", (store) => store.get(name)).catch(() => undefined);

export const rememberLarge = (name, value) =>
  inDatabase("readwrite", (store) => store.put(value, name)).catch(complain);

export const forgetLarge = (name) =>
  inDatabase("readwrite", (store) => store.delete(name)).catch(() => {});
