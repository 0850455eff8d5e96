// The review that is open, and the user's place in it. Both outlive a reload.
import { call } from "../api.js";
import { html } from "../dom.js";
import { ALL_TABS, recall, recallLarge, remember, rememberLarge, THIS_TAB } from "../storage.js";
import { capitalised, percent, plusMinus, points } from "../words.js";

class Reviewed {
  source; // {content, game}
  review;
  /** `player` is whose faults are listed, or null for everyone's; `rank` counts among them. */
  place;

  async restore() {
    if (this.review) return;
    const kept = await recallLarge("review");
    if (!kept || this.review) return;
    const place = [THIS_TAB, ALL_TABS]
      .map((store) => recall("review.place", store))
      .find((each) => each?.id === kept.place.id);
    Object.assign(this, kept, { place: place ?? kept.place });
  }

  /** Starts at the worst decision of the first person in the game. */
  async take(source, review) {
    const person = Object.keys(review.seats).find((player) => review.seats[player] === "human");
    Object.assign(this, { source, review, place: { id: Math.random(), player: person ?? null } });
    this.goTo({ rank: 0, step: this.faults[0]?.step ?? review.decisions.length });
    await rememberLarge("review", { source, review, place: this.place });
  }

  goTo(change) {
    this.place = { ...this.place, ...change };
    for (const store of [THIS_TAB, ALL_TABS]) remember("review.place", this.place, store);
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

/** The move, and after a fault the better one with the attacks that follow it. */
export function decisionMarks(decision, { occupy }) {
  const mark = (move, kind) => ({
    move: move.type === "occupy" ? { ...move, ...occupy } : move,
    kind,
    label: ["occupy", "fortify"].includes(move.type) ? String(move.armies) : undefined,
  });
  if (!decision.is_fault) return [mark(decision.move, "own")];
  const sequel = decision.plan.filter(({ type }) => type === "attack");
  return [
    ...sequel.map((move) => mark(move, "later")),
    mark(decision.move, "own"),
    mark(decision.best, "best"),
  ];
}
