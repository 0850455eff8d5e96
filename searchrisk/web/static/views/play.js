// A game against bots, or among people at one screen.
import { call, Latest, pause } from "../api.js";
import { tableFor } from "../board/table.js";
import { playerTag } from "../board/tokens.js";
import { button, card, note, patch, primary, repeater, row, select } from "../controls.js";
import { fill, html } from "../dom.js";
import { Lobby } from "../editing/lobby.js";
import { mapReader } from "../editing/maps.js";
import { download } from "../files.js";
import { Brake } from "../games/brake.js";
import {
  afterOwnMove,
  extended,
  HUMAN,
  hasCoveredHands,
  hasSecrets,
  isSealed,
  isSecret,
  logLine,
  mayTakeBack,
  newGame,
  peopleIn,
  recollected,
  recordOf,
  savedGame,
  takenBack,
  withOpenHands,
  withoutFog,
} from "../games/game.js";
import { logItems, news } from "../games/log.js";
import { own, remap } from "../lookup.js";
import { notify } from "../notice.js";
import { Advice } from "../parts/advice.js";
import { missionNote, resultCard, stakes } from "../parts/goals.js";
import { cardChips, cardList } from "../parts/hand.js";
import { Mover } from "../parts/mover.js";
import { Stage } from "../parts/stage.js";
import { standings } from "../parts/standings.js";
import { recall, remember, storageKey } from "../storage.js";
import { listed } from "../words.js";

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
const brake = new Brake();
const lobby = new Lobby(start);
const mover = new Mover(board, makeMove, { singleRolls: true });
const advice = new Advice(board, (move) => mover.send(move));
const undo = repeater("Take back", takeBack);
const save = button("Save", async () => download("game.jsonl", await recordOf(game)));
const lift = button("Lift the fog", liftFog, { class: "lift" });
const openHands = button("Show all hands", showAllHands, { class: "lift" });
const [players, secrets, log] = [
  html("div.players"),
  html("div.stack"),
  html("ol.log", { reversed: true, tabindex: 0, "aria-label": "Moves" }),
];
let pace = recall("pace") ?? PACES[1][0];
let wantsHints = false;
let uncoveredFor; // the person at a shared screen who has asked for their hand this turn
let offered; // the scene in which a person is to move
let game;
let table;

const moves = html("div.last", card("Moves", log));

export const element = html("div");
fill(stage.bar, mover.element);
fill(stage.side, secrets, players, advice.element, moves);

export function enter() {
  game = savedGame();
  uncoveredFor = undefined;
  // What was on show may be somebody's secret.
  fill(element);
  return game ? resume() : showLobby();
}

export function leave() {
  offered = undefined;
  hinting.restart();
  return latest.restart();
}

export const onKey = (event) => event.key === "Escape" && mover.cancel();

export const readers = {
  map: mapReader(async (map) => {
    await showLobby();
    await lobby.chooseMap(map);
  }),
};

// Another tab has moved. This one follows, and leaves the bots to it.
addEventListener("storage", ({ key }) => {
  if (key !== storageKey("game") || !element.isConnected) return;
  brake.set(true);
  enter();
});

function showLobby() {
  leave();
  uncoveredFor = undefined;
  fill(element, lobby.element);
  return lobby.show(game && resume);
}

async function start({ seats, ...deal }) {
  const position = await call("start_game", { ...deal, has_people: seats.includes(HUMAN) });
  const isUnfinished = game?.steps.length && game.position.phase !== "over";
  if (isUnfinished && !confirm("Give up the game in progress?")) return;
  game = newGame(
    position,
    Object.fromEntries(deal.players.map((name, seat) => [name, seats[seat]])),
  );
  uncoveredFor = undefined;
  brake.set(false);
  await resume();
}

async function resume() {
  const signal = leave();
  mover.rest();
  advice.clear();
  table = await tableFor(game.position, signal);
  coverOthers();
  const scene = await call("watch", { position: game.position, viewer: viewer() }, signal);
  if (!stage.element.isConnected) fill(element, stage.element);
  await proceed(scene, signal);
}

const isHuman = (player) => game.seats[player] === HUMAN;

const hasPeople = () => peopleIn(game).some((player) => !game.fallen?.includes(player));

function coverOthers() {
  if (game.position.to_move !== uncoveredFor) uncoveredFor = undefined;
}

/** Lets the bots move until a person must, or the game ends. A covered board has no scene. */
async function proceed(first, signal) {
  coverOthers();
  let scene = isBoardCovered() ? null : first;
  const prompt = html("span.prompt");
  while (game.position.phase !== "over" && !isHuman(game.position.to_move)) {
    const { position } = game;
    advice.clear();
    show(scene, game.log);
    fill(prompt, `${position.to_move} is moving…`);
    if (!prompt.isConnected) mover.rest([prompt, brake.element]);
    await brake.released(signal);
    const turn = await botTurn(position, signal);
    if (!turn) continue;
    const [lines, hadPeople] = [game.log, hasPeople()];
    game = extended(game, turn);
    await animate(scene, lines, turn.frames, prompt, signal);
    scene = turn.scene;
    if (hadPeople && !hasPeople()) brake.set(true);
  }
  const isOver = game.position.phase === "over";
  if (isOver && game.start.sealed) game = await recollected(game, undefined, signal);
  show(scene, game.log);
  if (isOver) return finish(scene, signal);
  await (scene ? offer(scene) : offerBoard());
}

/** A fault pauses the game, so that "Go on" tries again. */
function botTurn(position, signal) {
  const request = { position, bot: game.seats[position.to_move], viewer: viewer() };
  return call("bot_turn", request, signal).catch((error) => {
    signal.throwIfAborted();
    brake.set(true);
    notify(error.message, "error");
  });
}

async function animate(scene, earlierLines, frames, prompt, signal) {
  let position = scene?.position;
  const lines = [...earlierLines];
  const marks = [];
  for (const frame of frames) {
    const { move, hidden, totals } = frame;
    await brake.released(signal);
    if (!pace) break;
    lines.push(logLine(frame));
    if (!Object.keys(frame.changed).length && !frame.is_notable) continue;
    const known = { ...position.territories, ...frame.changed };
    const territories = remap(known, (entry) => (hidden.includes(entry[0]) ? null : entry));
    position = { ...position, phase: frame.phase, territories, hidden, totals };
    show({ ...scene, position }, lines);
    if (move.type !== "occupy") board.mark("moves", [...marks, { move, kind: "own" }]);
    marks.push({ move, kind: "faint" });
    board.reveal(move);
    fill(prompt, playerTag(table, frame.player), `: ${frame.text}`);
    await pause(move.type === "occupy" ? pace / 2 : pace, signal);
  }
  await brake.released(signal);
}

/** Whose secrets may be on show: the only person's, or those of the one who asked. */
function viewer() {
  const people = peopleIn(game);
  if (people.length === 1) return people[0];
  return game.isOpen && isHuman(game.position.to_move) ? game.position.to_move : uncoveredFor;
}

const isBoardCovered = () =>
  isSealed(game) && viewer() === undefined && game.position.phase !== "claim";

/** Under fog each person has a board and a log of their own. */
function offerBoard() {
  const { to_move } = game.position;
  const uncover = async () => {
    game = await recollected(game, to_move, leave());
    uncoveredFor = to_move;
    await resume();
  };
  advice.clear();
  const prompt = html("span.prompt", "The board is covered. Let the others look away.");
  mover.rest([prompt, button(`I am ${to_move}: show my board`, uncover)]);
}

async function liftFog() {
  if (!confirm("Show the whole board for the rest of this game? The bots keep their fog.")) return;
  game = await withoutFog(game, leave());
  await resume();
}

function showAllHands() {
  if (!confirm("Uncover everyone's cards and missions for the rest of this game?")) return;
  game = withOpenHands(game);
  return resume();
}

/** Trades and hints would give a covered hand away. */
function offer(scene) {
  offered = scene;
  const { to_move } = scene.position;
  if (!hasSecrets(scene.position, to_move) || viewer() === to_move) {
    mover.offer(scene);
    return hint(scene);
  }
  const uncover = () => {
    uncoveredFor = to_move;
    return proceed(scene, leave());
  };
  mover.offer({ ...scene, trades: [] }, button(`I am ${to_move}: show my hand`, uncover));
  advice.clear();
  fill(secrets, card(`In the hand of ${to_move}`, note("Covered, with any trades and hints.")));
}

async function makeMove(move) {
  const signal = leave();
  advice.element.inert = undo.disabled = true;
  const request = call("play", { position: game.position, move, viewer: viewer() }, signal);
  request.catch(() => signal.aborted || resume());
  const played = await request;
  game = afterOwnMove(game, played);
  brake.set(false);
  proceed(played.scene, signal);
}

function takeBack() {
  game = takenBack(game);
  undo.disabled = true;
  return resume();
}

function hint(scene) {
  const signal = hinting.restart();
  if (!wantsHints) return advice.clear();
  // The last answer may have been for another person's eyes.
  if (advice.player !== scene.position.to_move) advice.clear();
  advice.onAnswer = ({ chances }) => showPlayers(scene, chances);
  return advice.think(scene.position, signal);
}

async function finish(scene, signal) {
  advice.clear();
  const review = primary("Review the game", () => location.assign("#review=game"));
  mover.rest([html("span.prompt", "The game is over."), review]);
  fill(secrets, await resultCard(table, scene, game, signal));
}

function show(scene, lines) {
  stage.show(
    table,
    scene?.position ?? { ...game.position, territories: {}, hidden: table.territories },
    { ranking: scene?.ranking },
  );
  showFallen(scene);
  board.mark("moves", []);
  undo.disabled = !mayTakeBack(game);
  save.hidden = isSecret(game);
  lift.hidden = !isSealed(game);
  openHands.hidden = !hasCoveredHands(game);
  moves.hidden = !scene;
  if (!scene) {
    for (const part of [players, secrets, log, stage.news]) fill(part);
    return;
  }
  showPlayers(scene);
  fill(
    secrets,
    (game.isOpen ? peopleIn(game) : [viewer()]).map((player) => handCard(scene, player)),
  );
  fill(log, logItems(board, lines));
  fill(stage.news, news(table, lines, isHuman));
}

/** The game goes on among the others, so a person who is out could easily miss it. */
function showFallen(scene) {
  const isOut = (player) =>
    scene ? !scene.living.includes(player) : game.fallen?.includes(player);
  const fallen = peopleIn(game).filter(isOut);
  const who =
    peopleIn(game).length === 1
      ? "You are"
      : `${listed(fallen)} ${fallen.length > 1 ? "are" : "is"}`;
  patch(stage.alert, fallen.length > 0 && html("p.fault.fallen", `${who} out of the game.`));
}

function showPlayers(scene, chances) {
  fill(players, card(null, standings(table, scene, { chances, seats: game.seats }), stakes(scene)));
}

function handCard(scene, player) {
  const cards = player === undefined ? [] : cardList(own(scene.position.cards, player));
  const content = [
    cards.length > 0 && row(cardChips(cards)),
    player !== undefined && missionNote(scene, player),
  ];
  return content.some(Boolean) && card(`In the hand of ${player}`, content);
}

function toggleHints({ target }) {
  wantsHints = !wantsHints;
  target.ariaPressed = wantsHints;
  return offered && proceed(offered, leave());
}

function setPace(milliseconds) {
  pace = milliseconds;
  remember("pace", pace);
}

fill(
  stage.tools,
  undo,
  button("Hints", toggleHints, { "aria-pressed": "false" }),
  select(PACES, pace, setPace, { "aria-label": "Pace of the bots" }),
  save,
  lift,
  openHands,
  button("New game", showLobby),
);
