// Fills the board in: `r5` and Enter gives the marked territory to red with 5 armies, and goes on.
import { swatch } from "../board/tokens.js";
import { button, patch, repeater, row, select } from "../controls.js";
import { fill, html } from "../dom.js";
import { own } from "../lookup.js";
import { withHolding } from "./draft.js";
import { spelledOut } from "./rules.js";

const SIGNS = new Map([
  ["*", "blizzard"],
  ["?", "hidden"],
  ["-", undefined],
]);

/** Each player's first letter that is still free. */
function keysOf(players) {
  const keys = [];
  for (const player of players) {
    const letters = `${player.toLowerCase()}abcdefgh`.match(/\p{L}/gu);
    keys.push(letters.find((letter) => !keys.includes(letter)));
  }
  return keys;
}

export class Entry {
  #input = html("input.entry", {
    "aria-label": "Owner and armies",
    "data-repeats": "",
    autocomplete: "off",
    autocapitalize: "off",
    enterkeyhint: "next",
    spellcheck: "false",
  });
  #where = html("span");
  #brushes = html("div.row");
  #hint = html("span.note", { "aria-live": "polite" });
  #names = [];
  #cursor = 0;
  #brush;
  #lastOwner;
  #asked; // {names, sightings, onDone}, while only some territories are wanted

  /** `current()` gives the newest position, which the board may not show yet. */
  constructor(board, current, onChange) {
    Object.assign(this, { board, current, onChange });
    const onsubmit = (event) => {
      event.preventDefault();
      this.#commitAndStep(1);
    };
    const steppers = [
      repeater("−1", () => this.#add(-1), { title: "One army fewer" }),
      repeater("+1", () => this.#add(1), { title: "One army more" }),
    ];
    const form = html("form.row", { onsubmit }, this.#where, this.#input, steppers, this.#hint);
    this.element = html("div.actions", form, this.#brushes);
    this.#input.addEventListener("keydown", (event) => this.#onKey(event));
    this.#input.addEventListener("input", () => this.#input.setCustomValidity(""));
  }

  /** Takes over the board's clicks. */
  show() {
    const { table } = this.board;
    if (!table.players.includes(this.#brush)) this.#brush = undefined;
    this.board.onPick = (name) => this.#pick(name);
    this.#names = this.board.tour();
    const keys = keysOf(table.players);
    const brushes = table.players.map((player, seat) =>
      button(
        [swatch(table, seat), player, html("kbd", keys[seat])],
        () => this.#takeBrush(player),
        {
          "aria-pressed": String(player === this.#brush),
          title: "Paint territories by clicking them",
        },
      ),
    );
    const hide = () => {
      this.#set("hidden");
      this.focus();
    };
    const fog = spelledOut(this.current().rules).fog && button(["Hidden", html("kbd", "?")], hide);
    patch(this.#brushes, row(brushes, fog));
    if (this.#asked && !this.#asked.hasBegun) {
      this.#asked.hasBegun = true;
      this.#cursor = this.#wanted()[0];
      this.focus();
    }
    this.#moveTo(this.#cursor < table.territories.length ? this.#cursor : 0);
  }

  restart() {
    this.stopAsking();
    this.#cursor = 0;
    this.focus();
  }

  /**
   * From the next `show`, it steps through `names` alone, and calls `onDone` after the last. Where
   * nothing is typed, what `sightings` has for the territory is taken as still true.
   */
  ask(names, sightings, onDone) {
    this.#asked = { names, sightings, onDone };
  }

  stopAsking() {
    this.#asked = undefined;
  }

  focus() {
    // On a phone, the keyboard would cover the board.
    if (!matchMedia("(pointer: coarse)").matches) this.#input.focus({ preventScroll: true });
  }

  get #name() {
    return this.#names[this.#cursor];
  }

  get #holding() {
    return own(this.current().territories, this.#name);
  }

  get #sighting() {
    return this.#asked?.names.includes(this.#name) ? own(this.#asked.sightings, this.#name) : null;
  }

  /** The places in the tour of the territories that are asked for. */
  #wanted() {
    return [...this.#names.keys()].filter((at) => this.#asked.names.includes(this.#names[at]));
  }

  #moveTo(cursor) {
    const names = this.#names;
    this.#cursor = (cursor + names.length) % names.length;
    const jump = (index) => {
      if (!this.#commit()) return;
      this.#moveTo(index);
      this.focus();
    };
    const choices = names.map((name, index) => [index, name]);
    fill(this.#where, select(choices, this.#cursor, jump, { "aria-label": "Territory" }));
    const { players } = this.board.table;
    const { owner = players[0], armies = 5 } = this.#sighting ?? {};
    this.#input.placeholder = `${keysOf(players)[players.indexOf(owner)]}${armies}`;
    this.#hint.textContent = this.#sighting ? `It was ${owner}, ${armies}. Enter keeps that.` : "";
    this.board.highlight("chosen", [this.#name]);
    this.board.reveal({ territory: this.#name });
  }

  #takeBrush(player) {
    this.#brush = player === this.#brush ? undefined : player;
    this.show();
    this.focus();
  }

  #pick(name) {
    if (!this.#commit()) return;
    const again = name === this.#name;
    this.#moveTo(this.#names.indexOf(name));
    if (this.#brush !== undefined && this.#holding?.owner !== this.#brush) {
      this.#set({ owner: this.#brush, armies: this.#holding?.armies || 1 });
    } else if (again && this.#brush !== undefined) this.#add(1);
    this.focus();
  }

  #add(change) {
    const holding = this.#holding;
    if (holding) this.#set({ ...holding, armies: Math.max(1, holding.armies + change) });
  }

  #set(holding) {
    this.#lastOwner = holding?.owner ?? this.#lastOwner;
    this.onChange(withHolding(this.current(), this.#name, holding));
  }

  #onKey(event) {
    const step = { " ": 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    this.#commitAndStep(step);
  }

  #commitAndStep(step) {
    const isKept = step > 0 && !this.#input.value.trim() && !this.#holding && this.#sighting;
    if (isKept) this.#set(this.#sighting);
    if (!this.#commit()) return;
    if (!this.#asked) return this.#moveTo(this.#cursor + step);
    const ahead = this.#wanted().filter((at) => Math.sign(at - this.#cursor) === step);
    if (ahead.length) this.#moveTo(ahead.at(step > 0 ? 0 : -1));
    else if (step > 0) this.#asked.onDone();
  }

  /** Applies what is typed. False if it makes no sense. */
  #commit() {
    const text = this.#input.value.trim().toLowerCase();
    if (SIGNS.has(text)) this.#set(SIGNS.get(text));
    else if (text) {
      const holding = this.#read(text);
      if (!holding) {
        this.#input.setCustomValidity(
          `Type a player's key and the armies, as in ${this.#input.placeholder}.`,
        );
        return this.#input.reportValidity();
      }
      this.#set(holding);
    }
    this.#input.value = "";
    return true;
  }

  #read(text) {
    const { players } = this.current();
    const parts = /^(\p{L}*)\s*([1-9]\d{0,6})?(\p{L}*)$/u.exec(text);
    if (!parts) return null;
    const word = parts[1] + parts[3];
    const owner = word
      ? (players[keysOf(players).indexOf(word)] ??
        players.find((name) => name.toLowerCase() === word))
      : (this.#holding?.owner ?? this.#sighting?.owner ?? this.#brush ?? this.#lastOwner);
    return (
      players.includes(owner) && { owner, armies: Number(parts[2] ?? (this.#holding?.armies || 1)) }
    );
  }
}
