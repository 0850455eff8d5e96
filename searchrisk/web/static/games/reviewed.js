// The review that is open, and the user's place in it. The browser keeps the last few reviews, each
// from the moment that it is asked for, and each tab has its own open.
import { call } from "../api.js";
import { html } from "../dom.js";
import {
  forget,
  forgetLarge,
  newName,
  recall,
  recallAll,
  recallLarge,
  remember,
  rememberLarge,
  THIS_TAB,
} from "../storage.js";
import { capitalised, percent, plusMinus, points } from "../words.js";

const KEPT_REVIEWS = 8;

/** Each is {name, title, changed, place, solved}. Its {source, review} is kept as a large thing. */
export const savedReviews = () => recallAll("reviewed.");

/** Version 0.4 kept one review, with no title. It halved a team's chance, so those are made anew. */
async function migrate() {
  const old = await recallLarge("review");
  if (!old) return;
  const places = [recall("review.place", THIS_TAB), recall("review.place"), old.place];
  const place = places.find((each) => each?.id === old.place.id);
  const review = old.review.start.teams ? undefined : old.review;
  await rememberLarge("reviewed.0", { source: old.source, review });
  if (!(await recallLarge("reviewed.0"))) return;
  remember("reviewed.0", { title: "An earlier game", changed: Date.now(), place });
  await forgetLarge("review");
}

function drop(name) {
  forget(name);
  return forgetLarge(name);
}

class Reviewed {
  name;
  title;
  source; // {content, game}
  review; // undefined until the server has gone over it
  /** `player` is whose faults are listed, or null for everyone's; `rank` counts among them. */
  place;

  async restore() {
    if (this.name) return;
    await migrate();
    const names = [recall("reviewed", THIS_TAB)?.name, ...savedReviews().map(({ name }) => name)];
    for (const name of names) if (!this.name && recall(name)) await this.resume(name);
  }

  async resume(name) {
    const kept = await recallLarge(name);
    if (!kept) return forget(name);
    const [{ title, place }, own] = [recall(name), recall("reviewed", THIS_TAB)];
    Object.assign(this, { name, title, place, review: undefined }, kept);
    this.goTo(own?.name === name && own.place);
  }

  async begin(source, title) {
    for (const { name } of savedReviews().slice(KEPT_REVIEWS)) drop(name);
    Object.assign(this, {
      name: newName("reviewed."),
      title,
      source,
      review: undefined,
      place: {},
    });
    await rememberLarge(this.name, { source });
    this.goTo({});
  }

  /** Starts at the worst decision of the first person in the game. */
  async take(review) {
    const person = Object.keys(review.seats).find((player) => review.seats[player] === "human");
    Object.assign(this, { review, place: { player: person ?? null } });
    this.goTo({ rank: 0, step: this.faults[0]?.step ?? review.decisions.length });
    await rememberLarge(this.name, { source: this.source, review });
  }

  async discard() {
    const { name } = this;
    this.name = this.review = undefined;
    await drop(name);
  }

  goTo(change) {
    this.place = { ...this.place, ...change };
    remember("reviewed", { name: this.name, place: this.place }, THIS_TAB);
    this.#note({ place: this.place });
  }

  /** By the step of each fault that was put right in practice, the move that did it. */
  get solved() {
    return recall(this.name)?.solved ?? {};
  }

  solve(step, tried) {
    this.#note({ solved: { ...this.solved, [step]: tried } });
  }

  #note(change) {
    remember(this.name, {
      ...recall(this.name),
      title: this.title,
      changed: Date.now(),
      ...change,
    });
  }

  /** The worst first. A turn's faults mostly share one cause, so each turn gives its costliest. */
  get faults() {
    const { player } = this.place;
    const all = this.review.decisions
      .filter((each) => each.is_fault && (player === null || each.player === player))
      .sort((a, b) => b.loss - a.loss);
    return [...Map.groupBy(all, ({ turn }) => turn).values()].map(([worst]) => worst);
  }

  sceneAt(step, signal) {
    return call("moment", { ...this.source, step }, signal);
  }
}

export const reviewed = new Reviewed();

export function gradeTag({ grade, is_fault, loss, margin }) {
  const cost = is_fault && `: ${points(-loss)} ${plusMinus(margin)}`;
  return html(`span.grade.${grade}`, capitalised(grade), cost);
}

export const verdictLine = (kind, title, text, value) =>
  html(
    `div.verdict.${kind}`,
    html("span.muted", title),
    html("span", text),
    html("b", percent(value)),
  );

/** The move played, and after a fault the better one, each with what its turn does. */
export const decisionLines = (decision) => [
  verdictLine("own", "Played", decision.move_text, decision.value),
  decision.is_fault && [
    html("p.achieves", decision.played),
    verdictLine("better", "Better", decision.best_text, decision.best_value),
    html("p.achieves", decision.better),
  ],
];

export const moveMark = (move, kind, { occupy }) => ({
  move: move.type === "occupy" ? { ...move, ...occupy } : move,
  kind,
  label: ["occupy", "fortify"].includes(move.type) ? String(move.armies) : undefined,
});

/** The move, and after a fault the better one with the attacks that follow it. */
export function decisionMarks(decision, position) {
  const mark = (move, kind) => moveMark(move, kind, position);
  if (!decision.is_fault) return [mark(decision.move, "own")];
  const sequel = decision.plan.filter(({ type }) => type === "attack");
  return [
    ...sequel.map((move) => mark(move, "later")),
    mark(decision.move, "own"),
    mark(decision.best, "best"),
  ];
}
