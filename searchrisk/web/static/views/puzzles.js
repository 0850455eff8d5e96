// Find the best attack.
import { call, Latest } from "../api.js";
import { tableFor } from "../board/table.js";
import { button, card, note, primary, row } from "../controls.js";
import { fill, html } from "../dom.js";
import { download, linkTo, openButton } from "../files.js";
import { Mover } from "../parts/mover.js";
import { mapPicker } from "../parts/options.js";
import { Stage } from "../parts/stage.js";
import { recall, remember } from "../storage.js";
import { percent } from "../words.js";

const stage = new Stage();
const { board } = stage;
const latest = new Latest();
const mover = new Mover(board, attempt);
const [task, verdict, source] = [html("div"), html("div.stack"), html("div")];
let current = recall("puzzle"); // {puzzle, scene, moves}
let map = current?.puzzle.map ?? "classic";

export const { element } = stage;
fill(stage.bar, mover.element);
fill(stage.side, task, verdict, source);

export async function enter() {
  showSource();
  if (current) return pose();
  board.show(await tableFor({ map, players: [] }), { territories: {} });
  await compose();
}

export const leave = () => latest.restart();

export const onKey = (event) => event.key === "Escape" && mover.cancel();

function showSource() {
  const open = (content) => take(call("open_puzzle", { content }, latest.restart()));
  const chooseMap = (chosen) => {
    map = chosen;
    showSource();
    return compose();
  };
  const save = () => download("puzzle.json", `${JSON.stringify(current.puzzle, null, 2)}\n`);
  fill(
    source,
    card("More puzzles", mapPicker(map, chooseMap), row(primary("New puzzle", compose))),
  );
  fill(stage.tools, openButton("Open…", open), button("Save", save, { disabled: !current }));
}

async function compose() {
  const signal = latest.restart();
  mover.rest(html("span.prompt.thinking", "Composing a puzzle, and proving its answer…"));
  try {
    await take(call("new_puzzle", { map }, signal));
  } catch (error) {
    signal.throwIfAborted();
    mover.rest(html("span.prompt", error.message), current && button("Back to the last one", pose));
  }
}

async function take(request) {
  current = await request;
  remember("puzzle", current);
  showSource();
  await pose();
}

async function pose() {
  const { scene, puzzle } = current;
  stage.show(await tableFor(scene.position), scene.position);
  board.mark("answer", []);
  fill(
    task,
    card(
      "Find the best attack",
      html("p", puzzle.puzzle.goal),
      note("Point at a target, or choose it, to see its odds."),
    ),
  );
  fill(verdict, row(button("Show the answer", () => explain())));
  mover.offer(scene);
  board.closeUp(current.moves.findLast(({ move }) => move.to !== undefined).move);
}

async function attempt(move) {
  const grade = await call("grade", { puzzle: current.puzzle, move }, latest.restart());
  if (grade.correct) return explain(html("p.ready", "Right."));
  const retry = row(
    primary("Try again", pose),
    button("Show the answer", () => explain()),
  );
  mover.rest(
    html("span.prompt", `That gives ${percent(grade.value)}. There is a better move.`),
    retry,
  );
  board.mark("answer", [{ move, kind: "wrong" }]);
  fill(verdict, card("Your move", html("p", grade.explanation)));
}

function explain(praise) {
  const { answer, explanation } = current.puzzle.puzzle;
  const analyse = async () => (location.href = await linkTo(current.scene.position));
  mover.rest(
    html("span.prompt", current.moves[0].text),
    row(primary("Next puzzle", compose), button("Analyse it", analyse)),
  );
  board.mark("answer", [{ move: answer, kind: "best" }]);
  board.reveal(answer);
  const rows = current.moves.map(({ text, odds, value }) =>
    html(
      "tr",
      html("th", text),
      html("td", odds === null ? "" : percent(odds)),
      html("td", html("b", percent(value))),
    ),
  );
  const head = html(
    "thead",
    html(
      "tr",
      ["", "Battle", "Goal"].map((title) => html("th", title)),
    ),
  );
  fill(
    verdict,
    praise,
    card(
      "The answer",
      explanation.split("\n\n").map((paragraph) => html("p", paragraph)),
    ),
    card("Every first move", html("table.standings.moves", head, html("tbody", rows))),
  );
}
