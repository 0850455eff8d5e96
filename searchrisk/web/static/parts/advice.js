// The engine's answer for a position: at once, and then deeper while the user waits.
import { call, pause } from "../api.js";
import { button, card, note, primary } from "../controls.js";
import { fill, html } from "../dom.js";
import { count, percent, points } from "../words.js";

// [milliseconds to wait, nodes]. The waits spare the processor while someone is still typing.
const STAGES = [
  [150, 100_000],
  [500, 600_000],
  [300, 3_000_000],
];
const USUAL_BUDGET = STAGES.at(-1)[1];
const LAST_BUDGET = 15_000_000;
const SHOWN_ALTERNATIVES = 5;

function planMarks(plan) {
  let marches = 0;
  // Placements on one territory would hide each other, so each shows their sum.
  const placedOn = (name) =>
    plan.reduce(
      (sum, { move }) => sum + (move.type === "place" && move.territory === name ? move.armies : 0),
      0,
    );
  const marks = plan.map(({ move }, index) => ({
    move: move.type === "place" ? { ...move, armies: placedOn(move.territory) } : move,
    kind: index ? "later" : "best",
    label: move.from === undefined ? undefined : String(++marches),
  }));
  return marks.reverse();
}

export class Advice {
  element = html("div.advice");
  onAnswer = () => {};
  // These outlast each answer, so that a deeper one never swallows a click.
  #bestText = html("p");
  #effort = note();
  #bestCard = card(
    "Best move",
    html(
      "div.best",
      this.#bestText,
      primary("Play it", () => this.onMove(this.#best.move)),
    ),
    this.#effort,
  );
  #lists = html("div.stack");
  #best;
  #position;
  #signal;

  /** `onMove` gets the move that the user takes. */
  constructor(board, onMove) {
    Object.assign(this, { board, onMove });
  }

  /** Whom the last advice was for. */
  get player() {
    return this.#position?.to_move;
  }

  clear() {
    fill(this.element);
    this.board.mark("plan", []);
    this.board.mark("pointed", []);
  }

  async think(position, signal) {
    [this.#position, this.#signal] = [position, signal];
    // The old answer stays for a moment, which stops the panel from jumping, but takes no clicks.
    this.element.inert = true;
    this.board.mark("plan", []);
    const first = await call("glance", { position }, signal);
    this.#show(first, true);
    if (!this.element.hidden) this.board.reveal(first.plan[0].move);
    for (const [patience, nodes] of STAGES) {
      await pause(patience, signal);
      const answer = await call("analyse", { position, nodes }, signal);
      const isSolved = answer.nodes < nodes / 2;
      this.#show(answer, !isSolved && nodes !== USUAL_BUDGET);
      if (isSolved) return;
    }
  }

  async #thinkLonger(answer) {
    this.#show(answer, true);
    const request = { position: this.#position, nodes: LAST_BUDGET };
    this.#show(await call("analyse", request, this.#signal), false);
  }

  #show(answer, isThinking) {
    const [best] = answer.plan;
    const effort = `Depth ${answer.depth}, ${count(answer.nodes, "position")}`;
    const longer = !isThinking && answer.budget === USUAL_BUDGET;
    this.element.inert = false;
    this.element.dataset.budget = answer.budget;
    this.#best = best;
    this.#bestText.textContent = best.text;
    this.#effort.classList.toggle("thinking", isThinking);
    fill(
      this.#effort,
      effort,
      longer && button("Think longer", () => this.#thinkLonger(answer), { class: "link" }),
    );
    fill(
      this.#lists,
      this.#alternatives(answer),
      answer.plan.length > 1 && this.#plan(answer.plan),
    );
    if (!this.element.firstChild) fill(this.element, this.#bestCard, this.#lists);
    this.board.mark("pointed", []);
    this.board.mark("plan", this.element.hidden ? [] : planMarks(answer.plan));
    this.onAnswer(answer);
  }

  #pointingAt(move) {
    const show = () => this.board.mark("pointed", [{ move, kind: "own" }]);
    const hide = () => this.board.mark("pointed", []);
    return { onpointerenter: show, onfocus: show, onpointerleave: hide, onblur: hide };
  }

  #plan(plan) {
    const labels = planMarks(plan).reverse();
    const steps = plan.map(({ move, text }, index) =>
      html("li", this.#pointingAt(move), html("span.step", labels[index].label), text),
    );
    return card(
      "Plan for the turn",
      html("ol.plan", steps),
      note("If each battle ends in its likeliest way."),
    );
  }

  #alternatives({ plan, alternatives }) {
    const others = alternatives.filter(({ text }) => text !== plan[0].text);
    const lines = others.slice(0, SHOWN_ALTERNATIVES).map(({ move, text, value }) => {
      const cost = html(
        "b",
        { title: "Points of winning chance" },
        points(value - alternatives[0].value),
      );
      const content = [html("span", text), html("span.muted", percent(value)), cost];
      return button(content, () => this.onMove(move), { class: "line", ...this.#pointingAt(move) });
    });
    return lines.length > 0 && card("Alternatives, and their cost", lines);
  }
}
