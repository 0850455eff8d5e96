// The lists of an answer: the ways to play the turn, their moves, the threats and the alternatives.
import { button, card, note, patch, row } from "../controls.js";
import { html } from "../dom.js";
import { percent, plusMinus, points } from "../words.js";

const SHOWN_TURNS = 4;
const SHOWN_ALTERNATIVES = 5;

function planMarks(plan) {
  let marches = 0;
  return plan.map(({ move }, index) => ({
    move,
    kind: index ? "later" : "best",
    label: move.from === undefined ? undefined : String(++marches),
  }));
}

export class Turns {
  element = html("div.stack");
  #answer;
  #chosen = 0;
  #threat = 0;

  /** `onMove` gets the move that the user takes. */
  constructor(board, onMove) {
    Object.assign(this, { board, onMove });
  }

  /** A deeper answer leaves the user at the turn that they chose, if it still has it. */
  show(answer, isDrawn) {
    const moves = (turn) => String(turn?.plan.map(({ text }) => text));
    const chosen = this.#chosen > 0 && moves(this.#answer.turns[this.#chosen]);
    const turns = answer.turns.slice(0, SHOWN_TURNS);
    const found = turns.findIndex((turn) => moves(turn) === chosen);
    [this.#answer, this.isDrawn] = [{ ...answer, turns }, isDrawn];
    this.#choose(Math.max(found, 0), 0);
  }

  /** Takes the marks off the board, and forgets the user's choice. */
  erase() {
    this.#chosen = 0;
    this.board.mark("plan", []);
    this.board.mark("pointed", []);
    this.board.highlight("threatened", []);
  }

  #choose(turn, threat) {
    this.erase();
    [this.#chosen, this.#threat] = [turn, threat];
    const { turns, threats } = this.#answer;
    const lists = [
      this.#turns(),
      this.#plan(),
      this.#threats(),
      this.#truces(),
      this.#alternatives(),
    ];
    patch(this.element, lists);
    if (!this.isDrawn) return;
    this.board.mark("plan", planMarks(turns[turn].plan).reverse());
    if (!turn) this.board.highlight("threatened", threats[threat]?.places ?? []);
  }

  #turns() {
    const lines = this.#answer.turns.map(({ summary, value, margin }, index) =>
      button([html("span", summary), worth(value, margin)], () => this.#choose(index, 0), {
        class: "line turn",
        "aria-pressed": String(index === this.#chosen),
      }),
    );
    return card("Ways to play the turn", lines);
  }

  #plan() {
    const { plan } = this.#answer.turns[this.#chosen];
    const steps = planMarks(plan).map(({ move, label }, index) => {
      const { text, odds } = plan[index];
      const chance = odds !== null && html("span.muted", percent(odds));
      const parts = [html("span.step", label), html("span", text), chance];
      return html("li", this.#pointingAt(move), parts);
    });
    return card(
      this.#chosen ? "The moves of that turn" : "The moves of the best turn",
      html("ol.plan", steps),
      plan.some(({ odds }) => odds !== null) && note("If each battle ends in its likeliest way."),
      this.#chosen > 0 && row(button("Play its first move", () => this.onMove(plan[0].move))),
    );
  }

  #threats() {
    const lines = this.#answer.threats.map(({ summary }, index) =>
      button(html("span", summary), () => this.#choose(0, index), {
        class: "line threat",
        "aria-pressed": String(!this.#chosen && index === this.#threat),
      }),
    );
    return lines.length > 0 && card("Threats after the best turn, outlined in red", lines);
  }

  #truces() {
    const lines = this.#answer.truces.map(({ summary }) => html("p.truce", summary));
    return lines.length > 0 && card("Breaking a truce", lines);
  }

  #alternatives() {
    const [best, ...others] = this.#answer.alternatives;
    const lines = others.slice(0, SHOWN_ALTERNATIVES).map(({ move, text, value, cost_margin }) => {
      const cost = html("b", { title: "Points of winning chance" }, points(value - best.value));
      const content = [html("span", text), cost, html("small.muted", plusMinus(cost_margin))];
      return button(content, () => this.onMove(move), { class: "line", ...this.#pointingAt(move) });
    });
    return lines.length > 0 && card("Other first moves, and their cost", lines);
  }

  #pointingAt(move) {
    const show = () => this.board.mark("pointed", [{ move, kind: "own" }]);
    const hide = () => this.board.mark("pointed", []);
    return { onpointerenter: show, onfocus: show, onpointerleave: hide, onblur: hide };
  }
}

const worth = (value, margin) =>
  html("span.worth", html("b", percent(value)), html("small.muted", plusMinus(margin)));
