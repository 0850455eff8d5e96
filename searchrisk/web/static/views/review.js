// A game gone over: the graph of chances, the faults, and the board at any move.
import { call, Latest } from "../api.js";
import { tableFor } from "../board/table.js";
import { playerTag } from "../board/tokens.js";
import {
  button,
  card,
  keptLine,
  note,
  primary,
  repeater,
  row,
  select,
  status,
} from "../controls.js";
import { fill, html } from "../dom.js";
import { encodeText, linkTo, openButton } from "../files.js";
import { boardsCard } from "../games/boards.js";
import { followedGame } from "../games/follower.js";
import { isSecret, recordOf, savedGame } from "../games/game.js";
import { positions } from "../games/history.js";
import {
  decisionLines,
  decisionMarks,
  gradeTag,
  reviewed,
  savedReviews,
} from "../games/reviewed.js";
import { notify } from "../notice.js";
import { Graph } from "../parts/graph.js";
import { Stage } from "../parts/stage.js";
import { standings } from "../parts/standings.js";
import { points } from "../words.js";

// The games that the browser holds, by the argument that asks for their review.
const GAMES = {
  game: {
    title: "Review my game",
    exists: () => savedGame()?.steps.length > 0 && !isSecret(savedGame()),
    name: () => `Your game in Play, up to round ${savedGame().position.round}`,
    get: savedGame,
  },
  analysis: {
    title: "Review the game in Analyse",
    exists: () => positions.hasMoves,
    name: () => `The game in Analyse, up to round ${positions.current.round ?? 1}`,
    get: followedGame,
  },
};

const stage = new Stage();
const { board } = stage;
const [reviewing, stepping] = [new Latest(), new Latest()];
const graph = new Graph(goTo);
const caption = html("p.note");
const [verdict, faultList, players] = [status(), html("div.players"), html("div.players")];
const [filter, skill, sources] = [html("span"), html("div.last"), html("div.last.stack")];
const slider = html("input.timeline", {
  type: "range",
  "aria-label": "Move",
  oninput: () => goTo(slider.valueAsNumber),
});
const [worse, milder] = [
  repeater("Previous fault", () => stepToFault(-1), { title: "Or the key P" }),
  repeater("Next fault", () => stepToFault(1), { title: "Or the key N" }),
];
let underWay; // the name of the review that the server is working on
const practise = button("Practise", () => location.assign("#practice"));

export const element = html("div");
stage.element.classList.add("review");
fill(stage.side, caption, verdict, faultList, players, sources);
fill(stage.tools, filter, worse, milder, practise);
fill(stage.below, card(null, graph.element));
stage.below.after(skill);
const stepper = (text, label, target) =>
  repeater(text, () => goTo(target(reviewed.place.step, reviewed.review.turns)), {
    "aria-label": label,
    title: label,
  });
fill(
  stage.bar,
  html(
    "div.actions.steps",
    stepper("«", "Previous turn", (step, turns) => turns.findLast((turn) => turn < step) ?? 0),
    stepper("‹", "Previous move", (step) => step - 1),
    slider,
    stepper("›", "Next move", (step) => step + 1),
    stepper("»", "Next turn", (step, turns) => turns.find((turn) => turn > step) ?? Infinity),
  ),
);

export async function enter(argument) {
  if (GAMES[argument]?.exists?.()) return reviewGame(GAMES[argument]);
  await reviewed.restore();
  if (!reviewed.name) return fill(element, welcome());
  return reviewed.review ? show() : goOver();
}

export const readers = { record: (content, fileName) => () => start({ content }, fileName) };

export function onKey({ key, target, ctrlKey, metaKey }) {
  if (!stage.element.isConnected || ctrlKey || metaKey) return;
  const change = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (change && target !== slider) goTo(reviewed.place.step + change);
  if (key === "n" || key === "p") stepToFault(key === "n" ? 1 : -1);
}

const sourceButtons = (style) =>
  Object.keys(GAMES)
    .filter((which) => GAMES[which].exists())
    .map((which) => style(GAMES[which].title, () => enter(which)));

const secrecyNote = () =>
  savedGame() &&
  isSecret(savedGame()) &&
  note("The game in Play still has its secrets, so its review waits until they are shown.");

function otherReviews() {
  const line = ({ name, title, changed }) =>
    keptLine(title, changed, async () => {
      await reviewed.resume(name);
      await enter();
    });
  const others = savedReviews().filter(({ name }) => name !== reviewed.name);
  return others.length > 0 && card("Your other reviews", others.map(line));
}

const fromBoards = () => boardsCard((content, title) => start({ content }, title));

const welcome = () =>
  html(
    "section.card.welcome",
    html("h1.headline", "Review a game"),
    html("p", "See how the chances went, what each decision gave away, and how much was luck."),
    row(sourceButtons(primary), openButton("Open a record…")),
    note(
      "A record is a .jsonl file, such as Save in Play writes. A replay of RISK: Global " +
        "Domination opens too, and so do the files of a Warfish game, if chosen together.",
    ),
    fromBoards(),
    secrecyNote(),
  );

const reviewGame = async ({ get, name }) =>
  start({ content: encodeText(await recordOf(get())) }, name());

function stopGoingOver() {
  reviewing.restart();
  underWay = undefined;
}

async function start(source, title) {
  stopGoingOver();
  await reviewed.restore();
  await reviewed.begin(source, title);
  await goOver();
}

async function giveUp() {
  stopGoingOver();
  await reviewed.discard();
  await enter();
}

/** It goes on while the user is in another view. */
async function goOver() {
  const { name, source, title } = reviewed;
  if (underWay === name) return;
  const signal = reviewing.restart();
  const progress = html("progress", { "aria-label": "Moves gone over" });
  const parts = [html("p", title), progress, row(button("Cancel", giveUp))];
  fill(element, html("section.card.welcome", html("h1.headline", "Going over every move…"), parts));
  underWay = name;
  const onProgress = (share) => progress.setAttribute("value", share);
  try {
    await reviewed.take(await call("review_game", source, signal, onProgress));
  } catch (error) {
    signal.throwIfAborted();
    await giveUp();
    if (error.code !== "several_games") throw error;
    const game = Number.parseInt(prompt("The record holds several games. Which one?", "1"), 10);
    return game && start({ ...source, game }, `${title}, game ${game}`);
  }
  if (element.isConnected) await show();
  else notify(`The review is ready: ${title}.`);
}

async function show() {
  const { review, place } = reviewed;
  const table = await tableFor(review.start);
  const choices = review.rows.map(([player]) => [player, player]);
  const choose = (player) => {
    reviewed.goTo({ player, rank: 0 });
    showFaults(table);
    return goTo(reviewed.faults[0]?.step ?? reviewed.place.step);
  };
  const label = { "aria-label": "Whose faults" };
  fill(filter, select([[null, "Everyone"], ...choices], place.player, choose, label));
  slider.max = review.decisions.length;
  showFaults(table);
  fill(
    skill,
    card("Skill and luck", html("p", review.headline), skillTable(table), note(review.key)),
  );
  caption.textContent = `Review of: ${reviewed.title}`;
  fill(sources, row(sourceButtons(button)), secrecyNote(), otherReviews(), fromBoards());
  fill(element, stage.element);
  await goTo(place.step);
}

/** Away from any fault, either way leads back to the last one seen. */
function stepToFault(change) {
  const { faults, place } = reviewed;
  const isAtFault = faults[place.rank]?.step === place.step;
  const fault = faults[place.rank + (isAtFault ? change : 0)];
  return fault && goTo(fault.step);
}

async function goTo(target) {
  const signal = stepping.restart();
  const { review, faults } = reviewed;
  const step = Math.min(Math.max(target, 0), review.decisions.length);
  const rank = faults.findIndex((fault) => fault.step === step);
  reviewed.goTo(rank < 0 ? { step } : { step, rank });
  slider.value = step;
  graph.follow(step);
  // Unlike `disabled`, this leaves the keyboard where it is.
  worse.ariaDisabled = !faults.length || rank === 0;
  milder.ariaDisabled = rank === faults.length - 1;
  followInList(step);
  const scene = await reviewed.sceneAt(step, signal);
  const table = await tableFor(scene.position, signal);
  const decision = review.decisions[step];
  const chances = review.chances.map((line) => line?.[step]);
  stage.show(table, scene.position, { ranking: scene.ranking });
  fill(players, card(null, standings(table, scene, { chances })));
  const end = card("The end", html("p", review.headline));
  fill(verdict, decision ? verdictCard(decision, rank, scene.position) : end);
  const marks = decision ? decisionMarks(decision, scene.position) : [];
  board.mark("moves", marks);
  for (const { move } of marks.slice(-2)) board.reveal(move);
}

/** Marks the fault of the turn that is on the board, and scrolls the list alone to show it. */
function followInList(step) {
  const { review, faults } = reviewed;
  faultList.querySelectorAll(".line").forEach((line, index) => {
    const isOfTurn = faults[index].turn === review.decisions[step]?.turn;
    line.ariaPressed = faults[index].step === step;
    line.ariaCurrent = isOfTurn ? "step" : null;
    if (!isOfTurn) return;
    const [box, list] = [line, line.parentElement].map((each) => each.getBoundingClientRect());
    line.parentElement.scrollBy(
      0,
      Math.min(box.top - list.top, Math.max(box.bottom - list.bottom, 0)),
    );
  });
}

function verdictCard(decision, rank, position) {
  const analyse = async () => location.assign(await linkTo(position));
  const fault = rank < 0 ? "" : `: fault ${rank + 1} of ${reviewed.faults.length}`;
  return card(
    `Move ${decision.step + 1} of ${reviewed.review.decisions.length}${fault}`,
    decisionLines(decision),
    row(
      gradeTag(decision),
      decision.luck !== 0 && html("span.muted", `Luck ${points(decision.luck)}`),
      button("Analyse this position", analyse, { class: "link" }),
    ),
  );
}

function showFaults(table) {
  const { review, faults, solved } = reviewed;
  const lines = faults.map(({ step, player, move_text, grade, loss }, index) => {
    const text = html("span", `${index + 1}. `, playerTag(table, player), `: ${move_text}`);
    const cost = html(`b.grade.${grade}`, { title: grade }, points(-loss));
    const visit = () => {
      board.element.scrollIntoView({ block: "nearest" });
      return goTo(step);
    };
    const tick = solved[step] && html("span", { role: "img", "aria-label": "solved" }, "✓");
    return button([text, tick, cost], visit, { class: "line" });
  });
  const list = lines.length ? html("div.faults", lines) : note(review.faultless);
  fill(faultList, card("Each turn's worst fault", list));
  practise.disabled = !faults.length;
  graph.show(table, review, faults);
}

function skillTable(table) {
  const { titles, rows } = reviewed.review;
  const head = html(
    "tr",
    ["Player", ...titles].map((title) => html("th", title)),
  );
  const lines = rows.map(([player, bot, figures]) =>
    html(
      "tr",
      html("th", playerTag(table, player), bot && html("small.muted", ` ${bot}`)),
      figures.map((each, column) => html("td", { "data-title": titles[column] }, each)),
    ),
  );
  return html("table.standings.skill", html("thead", head), html("tbody", lines));
}
