// A board of Analyse: its position, with undo and redo. The browser keeps the last few boards, and
// each tab works on its own.
import { own, remap } from "../lookup.js";
import { forget, newName, recall, recallAll, remember, storageKey, THIS_TAB } from "../storage.js";

const LONGEST = 2000;
const KEPT_BOARDS = 8;

/** The members that make `from` into `to`, with null for one that goes. */
const difference = (from, to) =>
  remap({ ...from, ...to }, ([name]) => {
    const [old, value] = [own(from, name), own(to, name)];
    return JSON.stringify(old) === JSON.stringify(value) ? null : [name, value ?? null];
  });

const merged = (object, changes) =>
  remap({ ...object, ...changes }, (entry) => (entry[1] === null ? null : entry));

// Whole positions would soon fill the browser's storage.
const patchBetween = (from, to) => ({
  ...difference(from, to),
  territories: difference(from.territories, to.territories),
});

const patched = (position, patch) => ({
  ...merged(position, patch),
  territories: merged(position.territories, patch.territories),
});

export const savedBoards = () => recallAll("board.");

class History {
  name;
  current;
  // An entry is {patch, deed}. A deed has the record's `steps`; an edit of the position has none.
  #past = [];
  #future = [];
  #changed = 0;

  constructor() {
    const mine = recall("board", THIS_TAB);
    const name = mine && recall(mine) ? mine : savedBoards()[0]?.name;
    if (name) this.resume(name);
    else if (recall("analysis")) this.begin(recall("analysis")); // as version 0.3 kept it
    // Another tab has changed this board, so this one goes on with a copy.
    addEventListener("storage", ({ key, newValue }) => {
      if (key === storageKey(this.name) && newValue) this.#saveAnew();
    });
  }

  /** Starts another board, and leaves this one as it is. */
  begin(position) {
    [this.current, this.#past, this.#future, this.#changed] = [position, [], [], 0];
    this.#saveAnew();
  }

  resume(name) {
    const { current, past, future, changed } = recall(name);
    [this.current, this.#past, this.#future, this.#changed] = [current, past, future, changed];
    this.name = name;
    remember("board", name, THIS_TAB);
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  get lastDeed() {
    return this.#past.at(-1)?.deed;
  }

  /** The position before the last change. */
  get previous() {
    return patched(this.current, this.#past.at(-1).patch);
  }

  get hasMoves() {
    return this.#sinceLastEdit().some(({ deed }) => deed.steps.length);
  }

  /** The game since the position was last edited. */
  game() {
    const entries = this.#sinceLastEdit();
    const start = entries.reduceRight((later, { patch }) => patched(later, patch), this.current);
    return { start, steps: entries.flatMap(({ deed }) => deed.steps) };
  }

  push(position, deed) {
    const patch = patchBetween(position, this.current);
    this.#past = [...this.#past.slice(-LONGEST), { patch, deed }];
    this.#future = [];
    this.#become(position);
  }

  undo() {
    this.#shift(this.#past, this.#future);
  }

  redo() {
    this.#shift(this.#future, this.#past);
  }

  #sinceLastEdit() {
    return this.#past.slice(this.#past.findLastIndex(({ deed }) => !deed) + 1);
  }

  #shift(from, to) {
    if (!from.length) return;
    const { patch, deed } = from.pop();
    const position = patched(this.current, patch);
    to.push({ patch: patchBetween(position, this.current), deed });
    this.#become(position);
  }

  #become(position) {
    [this.current, this.#changed] = [position, Date.now()];
    this.#save();
  }

  #saveAnew() {
    for (const old of savedBoards().slice(KEPT_BOARDS)) forget(old.name);
    this.name = newName("board.");
    remember("board", this.name, THIS_TAB);
    this.#save();
  }

  #save() {
    const [past, future, changed] = [this.#past, this.#future, this.#changed];
    remember(this.name, { current: this.current, past, future, changed });
  }
}

export const positions = new History();
