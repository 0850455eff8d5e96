// Turns clicks on the board into moves, out of the options that the server listed.
import { call } from "../api.js";
import { button, primary, row } from "../controls.js";
import { fill, html } from "../dom.js";
import { armies, percent } from "../words.js";
import { cardChips } from "./hand.js";

const MARCHES = ["attack", "fortify"];
const PASSES = { end_attack: "Stop attacking", end_turn: "End the turn" };
const PROMPTS = {
  claim: () => "Claim a territory.",
  capital: () => "Choose a capital.",
  place: (position) => `Place ${armies(position.to_place)}: choose a territory.`,
  attack: () => "Choose a territory to attack from.",
  fortify: () => "Choose a territory to fortify from.",
};

export class Mover {
  element = html("div.actions");
  #scene;
  #options = [];
  #source;
  #chosen;
  #confirm;

  /** With `singleRolls`, an attack may also be rolled once, or down to a number of armies. */
  constructor(board, onMove, { singleRolls = false } = {}) {
    Object.assign(this, { board, onMove, singleRolls });
  }

  offer(scene) {
    const names = this.board.table.territories;
    this.#scene = scene;
    this.#options = scene.options.map(([type, source, target, least, most]) => {
      const from = MARCHES.includes(type) ? names[source] : undefined;
      return { type, from, to: names[target], least, most };
    });
    this.board.onPick = (name, event) => this.#pick(name, event);
    this.board.onHover = (name) => this.#hover(name);
    const { occupy } = scene.position;
    // After a battle, the same stack is the likeliest to go on.
    const stillFights = this.#options.some(
      (each) => each.type === "attack" && each.from === this.#source,
    );
    this.#select(
      stillFights ? this.#source : undefined,
      occupy && { ...this.#options[0], ...occupy },
    );
  }

  /** Takes no more moves, and shows `content` in their place. */
  rest(...content) {
    this.#options = [];
    this.board.onPick = this.board.onHover = () => {};
    for (const kind of ["able", "chosen", "target"]) this.board.highlight(kind, []);
    this.board.mark("chosen", []);
    fill(this.element, content);
  }

  cancel() {
    if (this.#options.length && this.#chosen?.type !== "occupy") this.#select();
  }

  #spatial() {
    return this.#options.filter(({ type }) => Object.hasOwn(PROMPTS, type));
  }

  #targets() {
    return this.#spatial().filter(({ from }) => from === this.#source);
  }

  #pick(name, event) {
    if (name === this.#chosen?.to) return this.#confirm();
    if (this.#chosen?.type === "occupy") return;
    const option = this.#targets().find(({ to }) => to === name);
    if (option?.type === "claim") return this.#send({ type: "claim", territory: name });
    if (option?.type === "place" && (event.shiftKey || option.most === 1)) {
      return this.#send({ type: "place", territory: name, armies: 1 });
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

  /** Nothing for a battle too large for exact odds, which can be fought all the same. */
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
    fill(this.element, chosen ? this.#details(chosen) : this.#prompt());
    if (chosen) this.element.querySelector(".primary").focus({ preventScroll: true });
  }

  #prompt() {
    const [first] = this.#spatial();
    const { position, trades } = this.#scene;
    let text = first ? PROMPTS[first.type](position) : trades.length ? "Trade a set." : "";
    if (this.#source !== undefined) text = `From ${this.#source}: choose where to ${first.type}.`;
    const passes = this.#options.filter(({ type }) => Object.hasOwn(PASSES, type));
    return [
      html("span.prompt", text || "There is nothing more to do."),
      row(
        trades.map((move) => button(["Trade ", cardChips(move.cards)], () => this.#send(move))),
        passes.map(({ type }) => button(PASSES[type], () => this.#send({ type }))),
      ),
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
    this.#confirm = () => this.#send({ type, ...fields, armies: amount?.read() });
    const form = html(
      "form.row",
      amount?.controls,
      primary(verb, null, { type: "submit" }),
      cancel,
    );
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#confirm();
    });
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
    this.#confirm = () => stop.reportValidity() && this.#send(planned());
    return [
      html("span.prompt", `Attack ${move.to} from ${move.from}`, chance),
      row(
        this.singleRolls && html("label.check", "Stop at", stop),
        primary("Attack", this.#confirm),
        this.singleRolls && button("Roll once", () => this.#send({ ...move, stop_at: stack - 1 })),
        cancel,
      ),
    ];
  }

  /** Rests until the owner offers the next scene, so that a double click makes one move. */
  async #send(move) {
    const scene = this.#scene;
    this.rest();
    try {
      await this.onMove(move);
    } catch (error) {
      if (error.name !== "AbortError") this.offer(scene);
      throw error;
    }
  }
}

function amountPicker({ least, most }) {
  const limits = { min: least, max: most, value: most, "aria-label": "Armies" };
  const slider = html("input", { type: "range", ...limits, "aria-hidden": "true", tabindex: -1 });
  const box = html("input", { type: "number", required: true, ...limits });
  slider.oninput = () => (box.value = slider.value);
  box.oninput = () => (slider.value = box.value);
  return { controls: [slider, box], read: () => box.valueAsNumber };
}
