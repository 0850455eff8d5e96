// A game against bots, or among people at one screen.
import { call, Latest, pause } from "../api.js";
import { tableFor } from "../board/table.js";
import { playerTag } from "../board/tokens.js";
import { button, card, note, primary, row, select } from "../controls.js";
import { fill, html } from "../dom.js";
import { download } from "../files.js";
import { own } from "../lookup.js";
import { Advice } from "../parts/advice.js";
import { extended, logLine, newGame, recordOf, savedGame } from "../parts/game.js";
import { cardChips, cardList } from "../parts/hand.js";
import { HUMAN, Lobby } from "../parts/lobby.js";
import { Mover } from "../parts/mover.js";
import { Stage } from "../parts/stage.js";
import { standings } from "../parts/standings.js";
import { recall, remember, storageKey } from "../storage.js";
import { missionText } from "../words.js";

// Milliseconds that each of a bot's moves stays on show.
const PACES = [
  [1400, "Slow bots"],
  [650, "Steady bots"],
  [200, "Fast bots"],
  [0, "Instant bots"],
];

const stage = new Stage();
const { board } = stage;
const latest = new Latest();
const hinting = new Latest();
const lobby = new Lobby(start);
const mover = new Mover(board, makeMove, { singleRolls: true });
const advice = new Advice(board, makeMove);
const [players, secrets, log] = [
  html("div.players"),
  html("div"),
  html("ol.log", { reversed: true }),
];
let pace = recall("pace") ?? PACES[1][0];
let wantsHints = false;
let isPaused = false;
let game;
let table;

export const element = html("div");
fill(stage.bar, mover.element);
fill(stage.side, players, secrets, advice.element, html("div.last", card("Moves", log)));

export function enter() {
  game = savedGame();
  return game ? resume() : showLobby();
}

export function leave() {
  hinting.restart();
  return latest.restart();
}

export const onKey = (event) => event.key === "Escape" && mover.cancel();

// Another tab has moved. This one follows, and leaves the bots to it.
addEventListener("storage", ({ key }) => {
  if (key !== storageKey("game") || !element.isConnected) return;
  isPaused = true;
  enter();
});

function showLobby() {
  leave();
  fill(element, lobby.element);
  return lobby.show(game && resume);
}

async function start({ map, rules, start: from, players: names, seats }) {
  const { position } = await call("deal", { players: names, map, rules, start: from });
  const isUnfinished = game?.steps.length && game.position.phase !== "over";
  if (isUnfinished && !confirm("Give up the game in progress?")) return;
  game = newGame(position, Object.fromEntries(names.map((name, seat) => [name, seats[seat]])));
  isPaused = false;
  await resume();
}

async function resume() {
  const signal = leave();
  table = await tableFor(game.position, signal);
  const scene = await call("show", { position: game.position }, signal);
  fill(element, stage.element);
  await proceed(scene, signal);
}

const isHuman = (player) => game.seats[player] === HUMAN;

/** Lets the bots move until a person must, or the game ends. */
async function proceed(first, signal) {
  let scene = first;
  advice.onAnswer = () => {};
  while (scene.position.phase !== "over" && !isHuman(scene.position.to_move)) {
    advice.clear();
    show(scene, game.log);
    mover.rest(
      html("span.prompt", isPaused ? "Paused." : `${scene.position.to_move} is moving…`),
      pauseButton(),
    );
    if (isPaused) return;
    const { position } = scene;
    const turn = await call("bot_turn", { position, bot: game.seats[position.to_move] }, signal);
    const lines = game.log;
    game = extended(game, turn.frames, turn.scene.position);
    await animate(scene, lines, turn.frames, signal);
    scene = turn.scene;
  }
  show(scene, game.log);
  if (scene.position.phase === "over") return finish();
  mover.offer(scene);
  await hint(scene);
}

async function animate(scene, earlierLines, frames, signal) {
  let { position } = scene;
  const lines = [...earlierLines];
  const marks = [];
  for (const frame of frames) {
    const { move } = frame.step;
    if (!pace) break;
    lines.push(logLine(frame));
    if (!Object.keys(frame.changed).length && move.type !== "trade") continue;
    position = {
      ...position,
      phase: frame.phase,
      territories: { ...position.territories, ...frame.changed },
    };
    show({ ...scene, position }, lines);
    if (move.type !== "occupy") board.mark("moves", [...marks, { move, kind: "own" }]);
    marks.push({ move, kind: "faint" });
    board.reveal(move);
    fill(mover.element.firstChild, playerTag(table, frame.player), `: ${frame.text}`);
    await pause(move.type === "occupy" ? pace / 2 : pace, signal);
  }
  board.mark("moves", []);
}

async function makeMove(move) {
  const signal = leave();
  mover.rest();
  advice.element.inert = true;
  const { frames, scene } = await call("play", { position: game.position, move }, signal);
  game = extended(game, frames, scene.position);
  isPaused = false;
  proceed(scene, signal);
}

function hint(scene) {
  const signal = hinting.restart();
  if (!wantsHints) return advice.clear();
  advice.onAnswer = ({ chances }) => showPlayers(scene, chances);
  return advice.think(scene.position, signal);
}

function finish() {
  advice.clear();
  const review = primary("Review the game", () => (location.hash = "review=game"));
  mover.rest(
    html("span.prompt", "The game is over."),
    row(review, button("Play again", showLobby)),
  );
}

function pauseButton() {
  const toggle = () => {
    isPaused = !isPaused;
    return resume();
  };
  return button(isPaused ? "Go on" : "Pause", toggle);
}

function show(scene, lines) {
  stage.show(table, scene.position);
  board.mark("moves", []);
  showPlayers(scene);
  showSecrets(scene.position);
  const item = ({ player, text, move }) => {
    const onpointerenter = () => board.mark("pointed", [{ move, kind: "own" }]);
    const onpointerleave = () => board.mark("pointed", []);
    return html(
      "li",
      { onpointerenter, onpointerleave },
      playerTag(table, player),
      html("span", text),
    );
  };
  fill(log, lines.toReversed().map(item));
}

function showPlayers(scene, chances) {
  fill(players, card(null, standings(table, scene, { chances, seats: game.seats })));
}

/** The cards and mission of the person to move, or of the only person. */
function showSecrets(position) {
  const people = position.players.filter(isHuman);
  const viewer = people.length === 1 ? people[0] : people.find((each) => each === position.to_move);
  const cards = cardList(own(position.cards, viewer));
  const mission = own(position.missions, viewer);
  const content = [
    cards.length > 0 && row(cardChips(cards)),
    mission && note(`Mission: ${missionText(mission)}`),
  ];
  fill(secrets, content.some(Boolean) && card(`In the hand of ${viewer}`, content));
}

function toggleHints({ target }) {
  wantsHints = !wantsHints;
  target.ariaPressed = wantsHints;
  return isHuman(game.position.to_move) && resume();
}

function setPace(milliseconds) {
  pace = milliseconds;
  remember("pace", pace);
}

fill(
  stage.tools,
  button("Hints", toggleHints, { "aria-pressed": "false" }),
  select(PACES, pace, setPace, { "aria-label": "Pace of the bots" }),
  button("Save", async () => download("game.jsonl", await recordOf(game))),
  button("New game", showLobby),
);
