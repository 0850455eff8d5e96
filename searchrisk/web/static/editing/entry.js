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
  #names = [];
  #cursor = 0;
  #brush;
  #lastOwner;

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
    const form = html("form.row", { onsubmit }, this.#where, this.#input, steppers);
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
    this.#input.placeholder = `${keys[0]}5`;
    this.#moveTo(this.#cursor < table.territories.length ? this.#cursor : 0);
  }

  restart() {
    this.#cursor = 0;
    this.focus();
  }

  /** Marks a territory, ready for its owner and armies. */
  visit(name) {
    this.#moveTo(this.#names.indexOf(name));
    this.focus();
  }

  focus() {
    // On a phone, the keyboard would cover the board.
    if (matchMedia("(pointer: fine)").matches) this.#input.focus({ preventScroll: true });
  }

  get #name() {
    return this.#names[this.#cursor];
  }

  get #holding() {
    return own(this.current().territories, this.#name);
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
    if (this.#commit()) this.#moveTo(this.#cursor + step);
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
      : (this.#holding?.owner ?? this.#brush ?? this.#lastOwner);
    return (
      players.includes(owner) && { owner, armies: Number(parts[2] ?? (this.#holding?.armies || 1)) }
    );
  }
}
