// The analysis board: set a position up, get advice, and follow a real game.
import { call, catalog, Latest } from "../api.js";
import { tableFor } from "../board/table.js";
import { button, card, note, patch } from "../controls.js";
import { fill, html } from "../dom.js";
import { download, fromLink, linkTo, openButton } from "../files.js";
import { own } from "../lookup.js";
import { notify } from "../notice.js";
import { Advice } from "../parts/advice.js";
import { diceForm } from "../parts/dice.js";
import { Entry } from "../parts/entry.js";
import { cardList } from "../parts/hand.js";
import { History } from "../parts/history.js";
import { Mover } from "../parts/mover.js";
import { setupForm } from "../parts/setup.js";
import { Stage } from "../parts/stage.js";
import { standings } from "../parts/standings.js";
import { count } from "../words.js";

const stage = new Stage();
const { board } = stage;
const positions = new History("analysis");
const latest = new Latest();
const mover = new Mover(board, makeMove);
const advice = new Advice(board, makeMove);
const entry = new Entry(board, () => positions.current, change);
const [tabs, verdict, form, players] = [
  html("div.tabs"),
  html("div"),
  html("div.stack"),
  html("div.players"),
];
let isEditing = false;
let scene; // of the current position, once the server has accepted it

export const { element } = stage;
fill(stage.side, tabs, verdict, form, players, advice.element);

export async function enter(link) {
  try {
    if (link) adopt(await call("show", { position: await fromLink(link) }));
  } finally {
    const opening = { players: catalog.names.slice(0, 4), map: "classic", rules: "classic" };
    if (!positions.current) adopt(await call("deal", opening));
    if (link) isEditing = false;
    refresh();
  }
}

export const leave = () => latest.restart();

export function onKey(event) {
  const key = (event.ctrlKey || event.metaKey ? "^" : "") + event.key;
  if (key === "^z" || key === "ArrowLeft") travel("undo");
  if (key === "^Z" || key === "^y" || key === "ArrowRight") travel("redo");
  if (key === "Escape") mover.cancel();
}

function travel(way) {
  positions[way]();
  refresh();
}

/** Armies to place that equal the income are left unsaid, so that they follow later edits. */
function adopt({ position, incomes }) {
  const { to_place, ...rest } = position;
  const income = incomes[position.players.indexOf(position.to_move)];
  positions.push(position.phase === "place" && to_place === income ? rest : position);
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

function setEditing(editing) {
  isEditing = editing;
  refresh();
  if (editing) entry.focus();
}

async function makeMove(move) {
  const { position } = scene;
  const advance = async (result) => {
    if (scene?.position !== position) return;
    const next = await call("advance", { position, move, result }, latest.restart());
    adopt(next);
    refresh(next);
  };
  if (move.type !== "attack") return advance();
  mover.rest(diceForm(position, move, advance, () => refresh(scene)));
  board.mark("chosen", [{ move, kind: "own" }]);
  mover.element.scrollIntoView({ block: "nearest" });
}

async function refresh(known) {
  const signal = latest.restart();
  const position = positions.current;
  scene = undefined;
  advice.element.inert = true;
  mover.rest();
  board.highlight("chosen", []);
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
  stage.show(table, scene.position);
  showPanel(table);
  if (scene.position.phase === "over") return advice.clear();
  if (!isEditing) mover.offer(scene);
  await advice.think(scene.position, signal);
}

function faultText(table, { territories, blizzards = [] }, error) {
  const left = table.territories.length - Object.keys(territories).length - blizzards.length;
  const isUnfinished = error.message.startsWith("territories: missing");
  return isUnfinished
    ? `${count(left, "territory", "territories")} still to fill in.`
    : error.message;
}

function showPanel(table, fault) {
  const tab = (text, editing) =>
    button(text, () => setEditing(editing), { "aria-pressed": String(editing === isEditing) });
  patch(tabs, tab("Advice", false), tab("Set up the position", true));
  patch(form, isEditing && setupForm(table, () => positions.current, change, restart));
  patch(stage.tools, tools());
  advice.element.hidden = players.hidden = isEditing;
  advice.onAnswer = (answer) => showAnswer(table, answer);
  if (fault) {
    advice.clear();
    fill(players);
    fill(verdict, html("p.fault", { role: "status" }, fault));
    if (!isEditing) mover.rest(button("Finish setting it up", () => setEditing(true)));
  } else if (scene.position.phase === "over") showAnswer(table, {});
}

function showAnswer(table, { plan, chances }) {
  const { cards, to_move } = scene.position;
  const unknown = cardList(own(cards, to_move)).filter((each) => each === "unknown").length;
  const reminder = [
    `${to_move} holds ${count(unknown, "unknown card")}. `,
    button("Name the cards", () => setEditing(true), { class: "link" }),
  ];
  fill(verdict, isEditing && plan && html("p.ready", html("b", "Best move: "), plan[0].text));
  fill(players, card(null, standings(table, scene, { chances }), unknown > 0 && note(reminder)));
}

function tools() {
  const unready = { disabled: !scene };
  return [
    button("Undo", () => travel("undo"), { disabled: !positions.canUndo }),
    button("Redo", () => travel("redo"), { disabled: !positions.canRedo }),
    openButton("Open…", open),
    button(
      "Save",
      () => download("position.json", `${JSON.stringify(scene.position, null, 2)}\n`),
      unready,
    ),
    button("Copy link", copyLink, unready),
  ];
}

async function open(content, mapFile) {
  const { map, rules } = positions.current;
  const opened = await call("open_position", { content, map, rules, map_file: mapFile });
  if (opened.needs_map) {
    latest.restart();
    const pick = openButton("Open that map…", (file) => open(content, file));
    return fill(
      verdict,
      card(null, html("p", `The position is on the map ${opened.needs_map}.`), pick),
    );
  }
  adopt(opened);
  setEditing(false);
}

async function copyLink() {
  const link = await linkTo(scene.position);
  // Browsers give the clipboard to localhost and https only.
  if (!navigator.clipboard) return prompt("Copy this link:", link);
  await navigator.clipboard.writeText(link);
  notify("The link is on your clipboard.");
}
