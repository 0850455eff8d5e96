// The faults of the open review, posed again as puzzles.
import { call, Latest } from "../api.js";
import { tableFor } from "../board/table.js";
import { button, card, note, primary, row, status } from "../controls.js";
import { fill, html } from "../dom.js";
import {
  decisionLines,
  decisionMarks,
  gradeTag,
  moveMark,
  reviewed,
  verdictLine,
} from "../games/reviewed.js";
import { own } from "../lookup.js";
import { missionNote, stakes } from "../parts/goals.js";
import { cardChips, cardList } from "../parts/hand.js";
import { Mover } from "../parts/mover.js";
import { Stage } from "../parts/stage.js";
import { standings } from "../parts/standings.js";

const stage = new Stage();
const { board } = stage;
const latest = new Latest();
const mover = new Mover(board, attempt);
const [task, players] = [status(), html("div.players")];
const next = button("Next fault", () => hasNext() && visit(reviewed.place.rank + 1));
let fault;
let scene;

export const tab = "review";
export const { element } = stage;
fill(stage.bar, mover.element);
fill(stage.side, task, players);
fill(
  stage.tools,
  next,
  button("Back to the review", () => location.assign("#review")),
);

export async function enter() {
  await reviewed.restore();
  if (reviewed.review && reviewed.faults.length) await visit(reviewed.place.rank);
  else location.replace("#review");
}

export const leave = () => latest.restart();

export const onKey = (event) => event.key === "Escape" && mover.cancel();

const hasNext = () => reviewed.place.rank < reviewed.faults.length - 1;

async function visit(rank) {
  const signal = latest.restart();
  fault = reviewed.faults[rank];
  reviewed.goTo({ rank, step: fault.step });
  next.ariaDisabled = !hasNext();
  mover.rest();
  scene = await reviewed.sceneAt(fault.step, signal);
  const table = await tableFor(scene.position, signal);
  stage.show(table, scene.position);
  const hand = row(cardChips(cardList(own(scene.position.cards, fault.player))));
  const goals = [stakes(scene), missionNote(scene, fault.player)];
  fill(players, card(null, standings(table, scene), goals, hand));
  const solution = reviewed.solved[fault.step];
  return solution ? explain(solution) : pose();
}

function tally() {
  const { faults, place, solved } = reviewed;
  const done = faults.filter(({ step }) => solved[step]).length;
  return `Fault ${place.rank + 1} of ${faults.length}${done ? `, ${done} solved` : ""}`;
}

const giveUp = () => button("Show the answer", () => explain());

function pose() {
  board.mark("answer", []);
  fill(
    task,
    card(
      tally(),
      html("p", `Here ${fault.player} went wrong. Find a better move.`),
      note("Any move that is about as good as the best one counts."),
      row(giveUp()),
    ),
  );
  mover.offer(scene);
  mover.cancel();
}

/** The two moves that the review has judged keep its verdict. */
async function judged(move) {
  const { best, best_text, best_value, loss } = fault;
  const isSame = (known) => Object.keys(known).every((key) => `${known[key]}` === `${move[key]}`);
  if (isSame(fault.move)) return fault;
  if (isSame(best)) return { move: best, move_text: best_text, value: best_value };
  mover.rest(html("span.prompt.thinking", "Weighing your move…"));
  const request = { position: scene.position, move, best, best_value, loss };
  return call("try_move", request, latest.restart());
}

const triedLine = ({ move_text, value }) => verdictLine("tried", "Yours", move_text, value);

async function attempt(move) {
  const tried = await judged(move);
  if (!tried.is_fault) {
    reviewed.solve(fault.step, tried);
    return explain(tried);
  }
  const why = tried === fault ? "That is what was played." : "There is a better move.";
  mover.rest([html("span.prompt", why), primary("Try again", pose)]);
  board.mark("answer", [moveMark(move, "tried", scene.position)]);
  fill(task, card("Your move", triedLine(tried), row(gradeTag(tried), giveUp())));
}

/** `solution` is the user's own move, if it was right. */
function explain(solution) {
  const onward = hasNext() && primary("Go on", () => visit(reviewed.place.rank + 1));
  mover.rest([html("span.prompt", fault.best_text), button("Pose it again", pose)], onward);
  const isOther = solution && solution.move_text !== fault.best_text;
  const yours = isOther ? [moveMark(solution.move, "tried", scene.position)] : [];
  board.mark("answer", [...decisionMarks(fault, scene.position), ...yours]);
  board.reveal(fault.best);
  const praise = solution && [html("p.ready", "Right."), triedLine(solution)];
  fill(task, card("The answer", praise, decisionLines(fault), note(tally())));
}
