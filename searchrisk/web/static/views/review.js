// A game gone over: the graph of chances, the worst decisions, and the board at any move.
import { call, Latest } from "../api.js";
import { tableFor } from "../board/table.js";
import { playerTag } from "../board/tokens.js";
import { button, card, note, primary, row } from "../controls.js";
import { fill, html } from "../dom.js";
import { encodeText, linkTo, openButton } from "../files.js";
import { chart } from "../parts/chart.js";
import { recordOf, savedGame } from "../parts/game.js";
import { Stage } from "../parts/stage.js";
import { standings } from "../parts/standings.js";
import { capitalised, percent, points } from "../words.js";

const stage = new Stage();
const { board } = stage;
const [reviewing, stepping] = [new Latest(), new Latest()];
const [verdict, players, faults] = [html("div"), html("div.players"), html("div")];
const slider = html("input.timeline", {
  type: "range",
  "aria-label": "Move",
  oninput: () => goTo(slider.valueAsNumber),
});
let source; // {content, game}
let review;
let step = 0;

export const element = html("div");
stage.element.classList.add("review");
fill(stage.side, verdict, players, faults);
const stepper = (text, label, target) =>
  button(text, () => goTo(target()), { "aria-label": label, title: label });
fill(
  stage.bar,
  html(
    "div.actions.steps",
    stepper("«", "Previous turn", () => review.turns.findLast((turn) => turn < step) ?? 0),
    stepper("‹", "Previous move", () => step - 1),
    slider,
    stepper("›", "Next move", () => step + 1),
    stepper("»", "Next turn", () => review.turns.find((turn) => turn > step) ?? Infinity),
  ),
);

export function enter(argument) {
  if (argument === "game" && savedGame()) return reviewSavedGame();
  return fill(element, review ? stage.element : welcome());
}

export const leave = () => reviewing.restart();

export function onKey({ key }) {
  const change = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (change && stage.element.isConnected) goTo(step + change);
}

function sourceButtons(style) {
  return [
    savedGame()?.steps.length > 0 && style("Review my game", reviewSavedGame),
    openButton("Open a record…", (content) => start({ content })),
  ];
}

const welcome = () =>
  html(
    "section.card.welcome",
    html("h1.headline", "Review a game"),
    html("p", "See how the chances went, what each decision gave away, and how much was luck."),
    row(sourceButtons(primary)),
    note("A record is a .jsonl file, from Save in Play or from searchrisk match --record."),
  );

const reviewSavedGame = async () => start({ content: encodeText(await recordOf(savedGame())) });

async function start(request) {
  const signal = reviewing.restart();
  const progress = html("progress");
  fill(
    element,
    html("section.card.welcome", html("h1.headline", "Going over every move…"), progress),
  );
  try {
    review = await call("review_game", request, signal, (share) => (progress.value = share));
  } catch (error) {
    signal.throwIfAborted();
    enter();
    if (!error.message.includes("holds several games")) throw error;
    const game = Number.parseInt(prompt("The record holds several games. Which one?", "1"));
    return game && start({ ...request, game });
  }
  source = request;
  slider.max = review.decisions.length;
  fill(stage.tools, sourceButtons(button));
  showSummary(await tableFor(review.start));
  fill(element, stage.element);
  await goTo(review.worst[0] ?? review.decisions.length);
}

async function goTo(target) {
  const signal = stepping.restart();
  slider.value = step = Math.min(Math.max(target, 0), review.decisions.length);
  const scene = await call("moment", { ...source, step }, signal);
  const table = await tableFor(scene.position, signal);
  const { decision } = review.decisions[step] ?? {};
  const chances = review.chances.map((line) => line?.[step]);
  stage.show(table, scene.position);
  fill(players, card(null, standings(table, scene, { chances })));
  fill(verdict, verdictCard(scene.position));
  const drawn = (move) => (move.type === "occupy" ? { ...move, ...scene.position.occupy } : move);
  const marks = decision ? [{ move: drawn(decision.move), kind: "own" }] : [];
  if (isFault(decision)) marks.push({ move: drawn(decision.best), kind: "best" });
  board.mark("moves", marks);
  for (const { move } of marks) board.reveal(move);
  markCurrentFault();
}

const isFault = (decision) => ["blunder", "mistake", "inaccuracy"].includes(decision?.grade);

const gradeTag = ({ grade }) => html(`span.grade.${grade}`, capitalised(grade));

function verdictCard(position) {
  if (step === review.decisions.length) return card("The end", html("p", review.headline));
  const { decision, played, better } = review.decisions[step];
  const line = (kind, title, text, value) =>
    html(
      `div.verdict.${kind}`,
      html("span.muted", title),
      html("span", text),
      html("b", percent(value)),
    );
  const analyse = async () => (location.href = await linkTo(position));
  return card(
    `Move ${step + 1} of ${review.decisions.length}`,
    line("own", "Played", played, decision.value),
    isFault(decision) && line("better", "Better", better, decision.best_value),
    row(
      gradeTag(decision),
      decision.luck !== 0 && html("span.muted", `Luck ${points(decision.luck)}`),
      button("Analyse this position", analyse, { class: "link" }),
    ),
  );
}

function showSummary(table) {
  const showFault = (number) => {
    board.element.scrollIntoView({ block: "nearest" });
    return goTo(review.worst[number - 1]);
  };
  const lines = review.worst.map((at, index) => {
    const { decision, played } = review.decisions[at];
    const text = html("span", `${index + 1}. `, playerTag(table, decision.player), `: ${played}`);
    const cost = html(
      `b.grade.${decision.grade}`,
      { title: decision.grade },
      points(-decision.loss),
    );
    return button([text, cost], () => showFault(index + 1), { class: "line", "data-step": at });
  });
  const graph = chart(review.chart);
  graph.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (!link) return;
    event.preventDefault();
    showFault(Number(link.getAttribute("href").replace("#fault-", "")));
  });
  fill(faults, card("The worst decisions", lines.length ? lines : note(review.faultless)));
  fill(
    stage.below,
    html(
      "div.stack",
      card(review.headline, graph),
      card("Skill and luck", skillTable(table), note(review.key)),
    ),
  );
  markCurrentFault();
}

function markCurrentFault() {
  stage.below
    .querySelectorAll(".chart a")
    .forEach((flag, index) => flag.classList.toggle("current", review.worst[index] === step));
  for (const line of faults.querySelectorAll(".line"))
    line.ariaPressed = Number(line.dataset.step) === step;
}

function skillTable(table) {
  const head = html(
    "tr",
    ["", ...review.titles].map((title) => html("th", title)),
  );
  const rows = review.rows.map(([player, bot, figures]) =>
    html(
      "tr",
      html("th", playerTag(table, player), bot && html("small.muted", ` ${bot}`)),
      figures.map((each) => html("td", each)),
    ),
  );
  return html("div.wide", html("table.standings.skill", html("thead", head), html("tbody", rows)));
}
