// The analysis board: set a position up, get advice, and follow a real game.
import { call, catalog, Latest } from "../api.js";
import { tableFor } from "../board/table.js";
import { button, card, keptLine, patch, primary, repeater } from "../controls.js";
import { fill, html } from "../dom.js";
import { afresh, atViewersTurn, isOfGame, withSheet } from "../editing/draft.js";
import { Entry } from "../editing/entry.js";
import { mapReader } from "../editing/maps.js";
import { spelledOut } from "../editing/rules.js";
import { setupForm } from "../editing/setup.js";
import { download, fromLink, linkTo, openButton } from "../files.js";
import { Follower } from "../games/follower.js";
import { positions, savedBoards } from "../games/history.js";
import { notify } from "../notice.js";
import { Advice, askEarly } from "../parts/advice.js";
import { missionNote, resultCard, stakes } from "../parts/goals.js";
import { Stage } from "../parts/stage.js";
import { standings } from "../parts/standings.js";
import { isInFog } from "../sides.js";
import { count, listed } from "../words.js";

const stage = new Stage();
const { board } = stage;
const latest = new Latest();
const follower = new Follower(stage, () => latest.restart(), adopt);
const { mover } = follower;
const advice = new Advice(board, (move) => mover.send(move));
const entry = new Entry(board, () => positions.current, change);
const [tabs, verdict, form, players, others] = [
  html("div.tabs"),
  html("div"),
  html("div.stack"),
  html("div.players"),
  html("div.last"),
];
let isEditing = false;
let scene; // of the current position, once the server has accepted it

export const { element } = stage;
fill(stage.side, tabs, verdict, form, players, advice.element, others);

/** A link gets a board of its own, so it never takes the place of a game being followed. */
export async function enter(link) {
  try {
    if (link) positions.begin(draftOf(await call("show", { position: await fromLink(link) })));
  } finally {
    await ensureBoard();
    if (link) isEditing = false;
    refresh();
  }
}

async function ensureBoard() {
  const opening = { players: catalog.names.slice(0, 4), map: "classic", rules: "classic" };
  if (!positions.current) positions.begin(draftOf(await call("deal", opening)));
  showOtherBoards();
}

export const leave = () => latest.restart();

export function onKey(event) {
  const key = (event.ctrlKey || event.metaKey ? "^" : "") + event.key;
  if (key === "^z" || key === "ArrowLeft") travel("undo");
  if (key === "^Z" || key === "^y" || key === "ArrowRight") travel("redo");
  if (key === "Escape") mover.cancel();
}

export const readers = {
  position: (content) => readPosition(content),
  sheet: readSheet,
  map: mapReader(async (map) => {
    await ensureBoard();
    isEditing = true;
    restart(afresh({ ...positions.current, map }));
  }),
};

async function readPosition(content, mapFile) {
  const opened = await call("open_position", { content, map_file: mapFile });
  await ensureBoard();
  if (!opened.needs_map) {
    return () => {
      isEditing = false;
      adopt(opened);
    };
  }
  const withMap = async (file) => (await readPosition(content, file))();
  const text = html("p", `The position is on the map ${opened.needs_map}.`);
  return async () => {
    await showPosition(latest.restart());
    fill(verdict, card(null, text, openButton("Open that map…", withMap)));
  };
}

async function readSheet(content) {
  await ensureBoard();
  const { map, rules, players: names } = positions.current;
  const sheet = await call("open_sheet", { content, map, rules, players: names });
  return () => {
    const next = withSheet(positions.current, sheet);
    const kept = isOfGame(sheet, positions.current)
      ? "The turn order, the cards and the sets traded stay as they were"
      : "It has other players, so the turn order, the cards and the sets traded start afresh";
    notify(`The sheet gives only the board. ${kept}, and ${next.to_move} is to move.`);
    isEditing = false;
    change(next);
  };
}

function travel(way) {
  entry.stopAsking();
  positions[way]();
  refresh();
}

/** Armies to place that equal the income are left unsaid, so that they follow later edits. */
function draftOf({ position, incomes }) {
  const { to_place, ...rest } = position;
  const income = incomes[position.players.indexOf(position.to_move)];
  return position.phase === "place" && to_place === income ? rest : position;
}

function adopt(next, deed) {
  positions.push(draftOf(next), deed);
  refresh(next);
}

function change(position) {
  positions.push(position);
  refresh();
}

function restart(position) {
  const { to_place, ...rest } = position;
  change(rest);
  entry.restart();
}

/** Asks for those territories and no others, and then goes back to the advice. */
function fillIn(names, sightings = {}) {
  isEditing = true;
  entry.ask(names, sightings, () => setEditing(false));
  return refresh();
}

function setEditing(editing) {
  isEditing = editing;
  entry.stopAsking();
  refresh();
  if (editing) entry.focus();
}

async function refresh(known) {
  const signal = latest.restart();
  // The engine thinks while the page draws.
  const glance = askEarly(positions.current, signal);
  await showPosition(signal, known);
  await advise(signal, glance);
}

const isFoesTurn = ({ position }) => isInFog(position, position.to_move);

function advise(signal, glance) {
  if (!scene || scene.position.phase === "over" || isFoesTurn(scene)) return advice.clear();
  if (scene.obstacle) return advice.refuse(scene.obstacle.text);
  return advice.think(scene.position, signal, glance);
}

async function showPosition(signal, known) {
  const position = positions.current;
  scene = undefined;
  advice.element.inert = true;
  mover.rest();
  fill(stage.news);
  const bar = isEditing ? entry.element : mover.element;
  if (!bar.isConnected) fill(stage.bar, bar);
  const table = await tableFor(position, signal);
  stage.show(table, position);
  if (isEditing) entry.show();
  try {
    scene = known ?? (await call("show", { position }, signal));
  } catch (error) {
    signal.throwIfAborted();
    return showPanel(table, faultText(table, position, error));
  }
  stage.show(table, scene.position, scene);
  showPanel(table);
  if (isEditing) return;
  follower.tell(scene);
  askForSights(scene.come_into_sight);
  if (isFoesTurn(scene) && scene.position.phase !== "over") return offerToSkip(scene);
  if (scene.position.phase !== "over") return follower.offer(scene);
  mover.rest(html("span.prompt", "The game is over."));
  fill(verdict, await resultCard(table, scene, positions.game(), signal));
}

function askForSights(names) {
  if (!names.length) return;
  const text = html("span", `In sight, but still marked as hidden: ${listed(names)}.`);
  stage.news.append(
    html(
      "div.row",
      text,
      button("Fill them in", () => fillIn(names)),
    ),
  );
}

function offerToSkip({ position, in_sight }) {
  const { viewer, to_move, territories } = position;
  const skip = () => {
    const next = atViewersTurn(positions.current);
    positions.push(next);
    return fillIn([...Object.keys(next.territories), ...in_sight], territories);
  };
  const text = `The fog hides the moves of ${to_move}. Enter what ${viewer} sees after them.`;
  mover.rest(html("span.prompt", text), primary(`On to the turn of ${viewer}`, skip));
}

/** Under fog, only the server knows which of the empty territories are in sight. */
function faultText(table, { territories, blizzards = [], phase, rules }, error) {
  const left = table.territories.length - Object.keys(territories).length - blizzards.length;
  const isUnfinished = left > 0 && phase !== "claim" && !spelledOut(rules).fog;
  return isUnfinished
    ? `${count(left, "territory", "territories")} still to fill in.`
    : error.message;
}

function showPanel(table, fault) {
  const tab = (text, editing) =>
    button(text, () => setEditing(editing), { "aria-pressed": String(editing === isEditing) });
  patch(tabs, tab("Advice", false), tab("Set up the position", true));
  patch(stage.tools, tools());
  advice.element.hidden = players.hidden = isEditing;
  advice.onAnswer = (answer) => showAnswer(table, answer);
  if (fault) {
    fill(players);
    fill(verdict, html("p.fault", { role: "status" }, fault));
    if (!isEditing) mover.rest(button("Finish setting it up", () => setEditing(true)));
  } else if (scene.position.phase === "over" || isFoesTurn(scene) || scene.obstacle) {
    showAnswer(table, {});
    if (isEditing && scene.obstacle) fill(verdict, html("p.fault", scene.obstacle.text));
  }
  // This comes last, as a field that it replaces reports what was typed, which drops the scene.
  patch(form, isEditing && setupForm(table, () => positions.current, change, restart));
}

function showAnswer(table, { best, chances }) {
  const goals = [stakes(scene), missionNote(scene, scene.position.to_move)];
  fill(verdict, isEditing && best && html("p.ready", html("b", "Best move: "), best.text));
  fill(players, card(null, standings(table, scene, { chances }), goals));
}

function showOtherBoards() {
  const line = ({ name, current, changed }) => {
    const resume = () => {
      positions.resume(name);
      return enter();
    };
    return keptLine(`Round ${current.round ?? 1}, ${current.to_move} to move`, changed, resume);
  };
  const boards = savedBoards().filter(({ name, changed }) => changed && name !== positions.name);
  fill(others, boards.length > 0 && card("Your other boards", boards.map(line)));
}

function tools() {
  const unready = { disabled: !scene };
  const save = () => download("position.json", `${JSON.stringify(scene.position, null, 2)}\n`);
  return [
    repeater("Undo", () => travel("undo"), { disabled: !positions.canUndo }),
    repeater("Redo", () => travel("redo"), { disabled: !positions.canRedo }),
    button("Save", save, unready),
    button("Copy link", copyLink, unready),
    button("Review", () => location.assign("#review=analysis"), {
      disabled: !positions.hasMoves,
      title: "Review the moves made since the position was last edited",
    }),
  ];
}

async function copyLink() {
  const link = linkTo(scene.position);
  // Browsers give the clipboard to localhost and https only.
  if (!navigator.clipboard) return prompt("Copy this link:", await link);
  // Safari must be asked during the click, before the link is ready.
  const content = link.then((text) => new Blob([text], { type: "text/plain" }));
  await navigator.clipboard.write([new ClipboardItem({ "text/plain": content })]);
  notify("The link is on your clipboard.");
}
