// The engine's answer for a position: at once, and then deeper while the user waits.
import { call, pause } from "../api.js";
import { button, card, note, primary } from "../controls.js";
import { fill, html } from "../dom.js";
import { count } from "../words.js";
import { Turns } from "./turns.js";

// [milliseconds to wait, nodes]. The waits spare the processor while someone is still typing.
const STAGES = [
  [150, 100_000],
  [500, 400_000],
  [300, 1_500_000],
];
const USUAL_BUDGET = STAGES.at(-1)[1];
const LAST_BUDGET = 4_000_000;
const LONGER_TITLE = `Up to ${count(LAST_BUDGET, "position")}, for a minute at most`;
const CUT_SHORT = ". The search was cut short, before it could look past this turn.";

/** Asks for the first answer ahead of `think`. A fault counts only if that comes to need it. */
export function askEarly(position, signal) {
  const answer = call("glance", { position }, signal);
  answer.catch(() => {});
  return answer;
}

export class Advice {
  element = html("div.advice");
  onAnswer = () => {};
  // These outlast each answer, so that a deeper one never swallows a click.
  #bestText = html("p", { "aria-live": "polite" });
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
  #turns;
  #best;
  #position;
  #signal;

  /** `onMove` gets the move that the user takes. */
  constructor(board, onMove) {
    Object.assign(this, { board, onMove });
    this.#turns = new Turns(board, onMove);
  }

  /** Whom the last advice was for. */
  get player() {
    return this.#position?.to_move;
  }

  clear() {
    fill(this.element);
    this.#turns.erase();
  }

  /** Says why there is no advice. */
  refuse(text) {
    this.clear();
    this.element.inert = false;
    fill(this.element, html("p.fault", { role: "status" }, text));
  }

  async think(position, signal, glance = askEarly(position, signal)) {
    [this.#position, this.#signal] = [position, signal];
    // The old answer stays for a moment, which stops the panel from jumping, but takes no clicks.
    this.element.inert = true;
    this.#turns.erase();
    const first = await glance;
    this.#show(first, true);
    if (!this.element.hidden) this.board.reveal(first.best.move);
    for (const [patience, nodes] of STAGES) {
      await pause(patience, signal);
      const answer = await call("analyse", { position, nodes }, signal);
      const isLast = answer.time_limit || answer.nodes < nodes / 2 || nodes === USUAL_BUDGET;
      this.#show(answer, !isLast);
      if (isLast) return;
    }
  }

  async #thinkLonger(answer) {
    this.#show(answer, true);
    const request = { position: this.#position, nodes: LAST_BUDGET, is_longer: true };
    this.#show(await call("analyse", request, this.#signal), false);
  }

  #show(answer, isThinking) {
    const { best } = answer;
    const { nodes, time_limit, cut_short, budget } = answer;
    const timeUp = time_limit ? `, when its ${time_limit} s were up` : "";
    const effort = count(nodes, "position") + timeUp + (cut_short ? CUT_SHORT : "");
    const longer = !isThinking && budget < LAST_BUDGET && (budget === USUAL_BUDGET || !!time_limit);
    this.element.inert = false;
    this.element.dataset.budget = answer.budget;
    this.#best = best;
    if (this.#bestText.textContent !== best.text) this.#bestText.textContent = best.text;
    this.#effort.classList.toggle("thinking", isThinking);
    fill(
      this.#effort,
      effort,
      longer &&
        button("Think longer", () => this.#thinkLonger(answer), {
          class: "link",
          title: LONGER_TITLE,
        }),
    );
    this.#turns.show(answer, !this.element.hidden);
    if (!this.element.contains(this.#bestCard))
      fill(this.element, this.#bestCard, this.#turns.element);
    this.onAnswer(answer);
  }
}
