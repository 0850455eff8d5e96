// Find the best move.
import { call, catalog, Latest } from "../api.js";
import { tableFor } from "../board/table.js";
import { button, card, field, note, patch, primary, row, select, status } from "../controls.js";
import { fill, html } from "../dom.js";
import { mapPicker, mapReader } from "../editing/maps.js";
import { download, linkTo } from "../files.js";
import { Mover } from "../parts/mover.js";
import { Stage } from "../parts/stage.js";
import { recall, recallOwn, remember, rememberOwn } from "../storage.js";
import { capitalised, count, percent } from "../words.js";

const THEMES = {
  any: "Any",
  chain: "A chain of conquests",
  kill: "A kill",
  break: "A break",
  stacks: "Two stacks",
  placement: "A placement",
};
const SHOWN_MOVES = 8;

const stage = new Stage();
const { board } = stage;
const latest = new Latest();
const mover = new Mover(board, attempt);
const [verdict, source] = [status("div.stack"), html("div")];
let current = recallOwn("puzzle"); // {puzzle, scene, moves, outcome}
let map = current?.puzzle.map ?? "classic";
let order = recall("puzzle.order") ?? { theme: "any", level: "medium" };

export const { element } = stage;
fill(stage.bar, mover.element);
fill(stage.side, verdict, source);

export async function enter() {
  showSource();
  if (current) return pose();
  board.show(await tableFor({ map, players: [] }), { territories: {} });
  await compose();
}

export const leave = () => latest.restart();

export const onKey = (event) => event.key === "Escape" && mover.cancel();

export const readers = {
  map: mapReader(chooseMap),
  async puzzle(content) {
    const opened = await call("open_puzzle", { content });
    return () => take(opened);
  },
};

function chooseMap(chosen) {
  map = chosen;
  showSource();
  return compose();
}

function orderPicker(title, option, choices) {
  const choose = (value) => {
    order = { ...order, [option]: value };
    remember("puzzle.order", order);
    return compose();
  };
  return field(title, select(choices, order[option], choose));
}

function showSource() {
  const themes = ["any", ...catalog.puzzle_themes].map((name) => [name, THEMES[name]]);
  const levels = catalog.puzzle_levels.map((name) => [name, capitalised(name)]);
  const pickers = [orderPicker("Theme", "theme", themes), orderPicker("Level", "level", levels)];
  const save = () => download("puzzle.json", `${JSON.stringify(current.puzzle, null, 2)}\n`);
  const solved = recall("puzzle.solved");
  const tally = solved && note(`You have solved ${count(solved, "puzzle")}.`);
  const choices = [html("div.fields", pickers), mapPicker(map, chooseMap)];
  patch(source, card("More puzzles", tally, choices));
  patch(stage.tools, button("Save", save, { disabled: !current }), button("New puzzle", compose));
}

async function compose() {
  const signal = latest.restart();
  mover.rest(html("span.prompt.thinking", "Composing a puzzle, and proving its answer…"));
  fill(verdict);
  try {
    await take(await call("new_puzzle", { map, ...order }, signal));
  } catch (error) {
    signal.throwIfAborted();
    const back = current && button("Back to the last one", pose);
    mover.rest([html("span.prompt", error.message), back]);
  }
}

async function take(puzzle) {
  latest.restart();
  keep(puzzle);
  await pose();
}

function keep(puzzle) {
  current = puzzle;
  rememberOwn("puzzle", current);
  showSource();
}

/** The `outcome` is "solved" or "shown". */
function finish(outcome) {
  if (outcome === "solved") remember("puzzle.solved", (recall("puzzle.solved") ?? 0) + 1);
  keep({ ...current, outcome });
  explain();
}

const giveUp = () => button("Show the answer", () => finish("shown"));

async function pose() {
  const { scene, puzzle } = current;
  stage.show(await tableFor(scene.position), scene.position);
  board.mark("answer", []);
  fill(stage.news, html("p", html("b", "Find the best move. "), puzzle.puzzle.goal));
  const { targets = [] } = puzzle.puzzle;
  const isPlacing = scene.position.phase === "place";
  const help = [
    targets.length > 0 && "The goal is outlined in gold. ",
    !isPlacing && "Point at a target, or choose it, to see its odds.",
  ];
  board.highlight("goal", targets);
  const lastAttack = current.moves.findLast(({ move }) => move.to !== undefined)?.move;
  board.closeUp(lastAttack ?? { territory: targets[0] });
  if (current.outcome) return explain();
  fill(verdict, card(null, note(help), row(giveUp())));
  // The new armies all go to one territory.
  mover.offer({ ...scene, options: scene.options.map((option) => option.with(3, option[4])) });
  mover.cancel();
}

async function attempt(move) {
  const grade = await call("grade", { puzzle: current.puzzle, move }, latest.restart());
  if (grade.correct) return finish("solved");
  mover.rest([
    html("span.prompt", `That gives ${percent(grade.value)}. There is a better move.`),
    primary("Try again", pose),
  ]);
  board.mark("answer", [{ move, kind: "wrong" }]);
  fill(verdict, card("Your move", html("p", grade.explanation), row(giveUp())));
}

function explain() {
  const { answer, explanation } = current.puzzle.puzzle;
  const analyse = async () => location.assign(await linkTo(current.scene.position));
  mover.rest(html("span.prompt", current.moves[0].text), primary("Next puzzle", compose));
  board.mark("answer", [{ move: answer, kind: "best" }]);
  board.reveal(answer);
  const rows = current.moves
    .slice(0, SHOWN_MOVES)
    .map(({ text, odds, value }) =>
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
      ["Move", "Battle", "Goal"].map((title) => html("th", title)),
    ),
  );
  fill(
    verdict,
    current.outcome === "solved" && html("p.ready", "Right."),
    card(
      "The answer",
      explanation.split("\n\n").map((paragraph) => html("p", paragraph)),
      row(button("Analyse it", analyse)),
    ),
    card("The best first moves", html("table.standings.moves", head, html("tbody", rows))),
  );
}
