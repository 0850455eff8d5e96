// Turns clicks on the board into moves, out of the options that the server listed.
import { call } from "../api.js";
import { button, primary, row, select } from "../controls.js";
import { fill, html } from "../dom.js";
import { continuesGesture } from "../gestures.js";
import { armies, percent } from "../words.js";
import { cardText, payText } from "./hand.js";

const MARCHES = ["attack", "fortify"];
const PASSES = { end_attack: "Stop attacking", end_turn: "End the turn" };
const PROMPTS = {
  claim: () => "Claim a territory.",
  capital: () => "Choose a capital.",
  place: ({ to_place, place_for }) =>
    `Place ${armies(to_place)}${place_for ? ` for ${place_for}` : ""}: choose a territory.`,
  attack: () => "Choose a territory to attack from.",
  fortify: () => "Choose a territory to fortify from.",
};

export class Mover {
  // What ends or replaces something has a place of its own, where no other button ever is.
  #controls = html("div.controls", { "aria-live": "polite" });
  #ending = html("div.ending");
  element = html("div.actions.mover", this.#controls, this.#ending);
  #scene;
  #extras;
  #options = [];
  #source;
  #chosen;
  #confirm;
  #lastRoll;
  #gestureHasMoved = false;

  /** With `singleRolls`, an attack may also be rolled once, or down to a number of armies. */
  constructor(board, onMove, { singleRolls = false } = {}) {
    Object.assign(this, { board, onMove, singleRolls });
  }

  /** `extras` are more controls, for while nothing is chosen. */
  offer(scene, extras) {
    const names = this.board.table.territories;
    [this.#scene, this.#extras] = [scene, extras];
    this.#options = scene.options.map(([type, source, target, least, most]) => {
      const from = MARCHES.includes(type) ? names[source] : undefined;
      return { type, from, to: names[target], least, most };
    });
    this.board.onPick = (name, event) => this.#pick(name, event);
    this.board.onHover = (name) => this.#hover(name);
    const { occupy } = scene.position;
    // After a battle, the same stack is the likeliest to go on, and after a roll, the same battle.
    const attacks = this.#targets().filter(({ type }) => type === "attack");
    const unfinished = attacks.find(({ to }) => to === this.#lastRoll?.to);
    this.#lastRoll = undefined;
    this.#select(
      attacks.length ? this.#source : undefined,
      occupy ? { ...this.#options[0], ...occupy } : unfinished,
    );
    if (unfinished) this.#controls.querySelector(".once").focus({ preventScroll: true });
  }

  /** Takes no more moves, and shows `content` in their place. */
  rest(content, ending) {
    this.#options = [];
    this.board.onPick = this.board.onHover = () => {};
    for (const kind of ["able", "chosen", "target"]) this.board.highlight(kind, []);
    this.board.mark("chosen", []);
    fill(this.#controls, content);
    fill(this.#ending, ending);
  }

  cancel() {
    if (this.#options.length && this.#chosen?.type !== "occupy") this.#select();
  }

  /** Rests until the owner offers the next scene. If the move fails, this one is offered again. */
  async send(move) {
    this.#gestureHasMoved = true;
    this.#lastRoll = move.rolls ? move : undefined;
    this.rest();
    try {
      await this.onMove(move);
    } catch (error) {
      if (error.name !== "AbortError") this.offer(this.#scene, this.#extras);
      throw error;
    }
  }

  #spatial() {
    return this.#options.filter(({ type }) => Object.hasOwn(PROMPTS, type));
  }

  #targets() {
    return this.#spatial().filter(({ from }) => from === this.#source);
  }

  #pick(name, event) {
    if (continuesGesture(event) && this.#gestureHasMoved && !event.shiftKey) return;
    this.#gestureHasMoved = false;
    if (name === this.#chosen?.to) return this.#confirm();
    if (this.#chosen?.type === "occupy") return;
    const option = this.#targets().find(({ to }) => to === name);
    if (option?.type === "claim") return this.send({ type: "claim", territory: name });
    if (option?.type === "place" && (event.shiftKey || option.most === 1)) {
      return this.send({ type: "place", territory: name, armies: 1 });
    }
    if (option) return this.#select(this.#source, option);
    if (name === this.#source) return this.#select();
    if (this.#spatial().some(({ from }) => from === name)) return this.#select(name);
    const attack = this.#strongestAttackOn(name);
    this.#select(attack?.from, attack);
  }

  #strongestAttackOn(name) {
    const attacks = this.#options.filter(({ type, to }) => type === "attack" && to === name);
    const stack = ({ from }) => this.#scene.position.territories[from].armies;
    return attacks.sort((a, b) => stack(b) - stack(a))[0];
  }

  async #hover(name) {
    const fromSource = this.#targets().find(({ type, to }) => type === "attack" && to === name);
    const attack = fromSource ?? this.#strongestAttackOn(name);
    const move = attack && { type: "attack", from: attack.from, to: name };
    this.board.mark("hover", move ? [{ move, kind: "faint" }] : []);
    if (!move) return null;
    const odds = await this.#odds(move);
    if (!odds) return null;
    const losses = `${odds.attacker_losses.toFixed(1)} against ${odds.defender_losses.toFixed(1)}`;
    return html(
      "div.odds",
      html("div", html("strong", percent(odds.win)), ` to take it from ${move.from}`),
      html("div.muted", `Expected losses: ${losses}`),
    );
  }

  /** Nothing for a battle too large for exact odds, or in the fog. It can still be fought. */
  #odds(move) {
    return call("battle", { position: this.#scene.position, move }).catch(() => null);
  }

  #select(source, chosen) {
    [this.#source, this.#chosen] = [source, chosen];
    const starts = this.#spatial().map(({ from, to }) => from ?? to);
    const marching = source !== undefined;
    this.board.highlight("able", marching || chosen ? [] : starts);
    this.board.highlight("chosen", [source, chosen?.to]);
    this.board.highlight("target", marching ? this.#targets().map(({ to }) => to) : []);
    this.board.mark("chosen", chosen?.from === undefined ? [] : [{ move: chosen, kind: "own" }]);
    fill(this.#controls, chosen ? this.#details(chosen) : this.#prompt());
    const pass = this.#options.find(({ type }) => Object.hasOwn(PASSES, type))?.type;
    fill(this.#ending, pass && button(PASSES[pass], () => this.send({ type: pass })));
    if (chosen) this.#controls.querySelector(".primary").focus({ preventScroll: true });
  }

  #prompt() {
    const [first] = this.#spatial();
    const { position, trades } = this.#scene;
    const isTradeDue = !this.#options.length && position.phase === "place";
    let text = first ? PROMPTS[first.type](position) : "There is nothing more to do.";
    if (isTradeDue) text = "Trade a set.";
    if (this.#source !== undefined) text = `From ${this.#source}: choose where to ${first.type}.`;
    return [
      html("span.prompt", text),
      row(trades.length > 0 && tradePicker(trades, (move) => this.send(move)), this.#extras),
    ];
  }

  #details(option) {
    const { type, from, to } = option;
    const cancel = type !== "occupy" && button("Cancel", () => this.#select(this.#source));
    if (type === "attack") return this.#attackDetails({ type, from, to }, cancel);
    const amount = type === "capital" ? null : amountPicker(option);
    const [prompt, verb, fields] = {
      capital: [`Make ${to} the capital?`, "Choose", { territory: to }],
      place: [`Place on ${to}`, "Place", { territory: to }],
      occupy: [`${to} is taken. Move in`, "Move in", {}],
      fortify: [`From ${from} to ${to}`, "Fortify", { from, to }],
    }[type];
    const onsubmit = (event) => {
      event.preventDefault();
      this.send({ type, ...fields, armies: amount?.read() });
    };
    const submit = primary(verb, null, { type: "submit" });
    const form = html("form.row", { onsubmit }, amount?.controls, submit, cancel);
    this.#confirm = () => form.requestSubmit();
    return [html("span.prompt", prompt), form];
  }

  #attackDetails(move, cancel) {
    const stack = this.#scene.position.territories[move.from].armies;
    const chance = html("strong");
    const stop = html("input", { type: "number", min: 1, max: stack - 1, value: 1 });
    const planned = () => ({
      ...move,
      stop_at: stop.checkValidity() ? stop.valueAsNumber || 1 : 1,
    });
    stop.oninput = async () => {
      const odds = await this.#odds(planned());
      chance.textContent = odds ? ` ${percent(odds.win)}` : "";
    };
    stop.oninput();
    this.#confirm = () => stop.reportValidity() && this.send(planned());
    return [
      html("span.prompt", `Attack ${move.to} from ${move.from}`, chance),
      row(
        this.singleRolls && html("label.check", "Stop at", stop),
        primary("Attack", this.#confirm),
        this.singleRolls &&
          button("Roll once", () => this.send({ ...move, rolls: 1 }), { class: "once" }),
        cancel,
      ),
    ];
  }
}

/** The best trade is ready, and any others are in a list. */
function tradePicker(trades, onTrade) {
  const name = ({ move }) => move.cards.map(cardText).join(", ");
  let chosen = trades[0];
  const trade = button(`Trade for ${payText(chosen)}`, () => onTrade(chosen.move));
  const choose = (index) => {
    chosen = trades[index];
    trade.textContent = `Trade for ${payText(chosen)}`;
  };
  const choices = trades.map((each, index) => [index, `${name(each)}: ${payText(each)}`]);
  const list = select(choices, 0, choose, { "aria-label": "The set to trade", class: "sets" });
  return [trade, trades.length > 1 && list];
}

function amountPicker({ least, most }) {
  const limits = { min: least, max: most, value: most, "aria-label": "Armies" };
  const slider = html("input", { type: "range", ...limits, "aria-hidden": "true", tabindex: -1 });
  const box = html("input", { type: "number", required: true, ...limits });
  slider.oninput = () => (box.value = slider.value);
  box.oninput = () => (slider.value = box.value);
  return { controls: [slider, box], read: () => box.valueAsNumber };
}
