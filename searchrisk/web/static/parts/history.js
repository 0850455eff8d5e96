// Positions with undo and redo. The current one outlives a reload.
import { recall, remember } from "../storage.js";

const LONGEST = 500;

export class History {
  #past = [];
  #future = [];

  constructor(name) {
    this.name = name;
    this.current = recall(name);
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  push(position) {
    if (this.current) this.#past = [...this.#past.slice(-LONGEST), this.current];
    this.#future = [];
    this.#become(position);
  }

  undo() {
    this.#shift(this.#past, this.#future);
  }

  redo() {
    this.#shift(this.#future, this.#past);
  }

  #shift(from, to) {
    if (!from.length) return;
    to.push(this.current);
    this.#become(from.pop());
  }

  #become(position) {
    this.current = position;
    remember(this.name, position);
  }
}
