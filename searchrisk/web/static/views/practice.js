// The faults of the open review, posed again as puzzles.
import { call, Latest } from "../api.js";
import { tableFor } from "../board/table.js";
import { button, card, note, primary, row } from "../controls.js";
import { fill, html } from "../dom.js";
import {
  decisionLines,
  decisionMarks,
  gradeTag,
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
const [task, players] = [html("div"), html("div.players")];
const next = button("Next fault", () => pose(reviewed.place.rank + 1));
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
  if (reviewed.review && reviewed.faults.length) await pose(reviewed.place.rank);
  else location.replace("#review");
}

export const leave = () => latest.restart();

export const onKey = (event) => event.key === "Escape" && mover.cancel();

async function pose(rank) {
  const signal = latest.restart();
  const { faults } = reviewed;
  fault = faults[rank];
  reviewed.goTo({ rank, step: fault.step });
  next.disabled = rank === faults.length - 1;
  mover.rest();
  scene = await reviewed.sceneAt(fault.step, signal);
  const table = await tableFor(scene.position, signal);
  stage.show(table, scene.position);
  board.mark("answer", []);
  const hand = row(cardChips(cardList(own(scene.position.cards, fault.player))));
  const goals = [stakes(scene), missionNote(scene, fault.player)];
  fill(players, card(null, standings(table, scene), goals, hand));
  fill(
    task,
    card(
      `Fault ${rank + 1} of ${faults.length}`,
      html("p", `Here ${fault.player} went wrong. Find a better move.`),
      note("Any move that is no fault counts."),
      row(button("Show the answer", () => explain())),
    ),
  );
  mover.offer(scene);
}

/** The two moves that the review has judged keep its verdict. */
async function judged(move) {
  const isSame = (known) => Object.keys(known).every((key) => `${known[key]}` === `${move[key]}`);
  if (isSame(fault.move)) return fault;
  if (isSame(fault.best)) return { move_text: fault.best_text, value: fault.best_value };
  mover.rest(html("span.prompt.thinking", "Weighing your move…"));
  return call("try_move", { position: scene.position, move }, latest.restart());
}

async function attempt(move) {
  const tried = await judged(move);
  const line = verdictLine("own", "Yours", tried.move_text, tried.value);
  if (!tried.is_fault) return explain(html("p.ready", "Right."), line);
  const why = tried === fault ? "That is what was played." : "There is a better move.";
  mover.rest([html("span.prompt", why), primary("Try again", () => pose(reviewed.place.rank))]);
  const giveUp = button("Show the answer", () => explain());
  fill(task, card("Your move", line, row(gradeTag(tried), giveUp)));
}

function explain(...praise) {
  mover.rest(html("span.prompt", fault.best_text));
  board.mark("answer", decisionMarks(fault, scene.position));
  board.reveal(fault.best);
  fill(task, card("The answer", praise, decisionLines(fault)));
}
