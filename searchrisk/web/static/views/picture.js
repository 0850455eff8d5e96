// From a screenshot to advice: check the reading, say what the picture lacks, and go to Analyse.
import { call, Latest } from "../api.js";
import { button, card, note, patch, primary, row, status } from "../controls.js";
import { fill, html } from "../dom.js";
import { mapReader } from "../editing/maps.js";
import { download, linkTo, openButton } from "../files.js";
import { positions } from "../games/history.js";
import { dismiss, notify } from "../notice.js";
import { Checker } from "../pictures/checking.js";
import { MapMaker } from "../pictures/mapmaker.js";
import { Overlay } from "../pictures/overlay.js";
import { Turn } from "../pictures/turn.js";
import { forget, newName, recallAll, remember } from "../storage.js";

const FOR_STUDY = "This is for study. Most sites forbid outside help in a game that is going on.";

const overlay = new Overlay();
const latest = new Latest();
const [bar, verdict, form] = [html("div"), status("div.stack"), html("div.stack")];
const looks = row(overlay.toggle("Show names", "named"), overlay.toggle("Zoom", "zoomed"));
const top = html("div.top", html("h1.headline", "Your picture"), looks);
let content; // the picture's file
let checker;
let turn;
let maker; // while a map is being made

export const tab = "analyse";
export const element = html(
  "div.stage",
  html("div.table", top, overlay.element, bar),
  html("aside", verdict, form),
);

/** No picture outlasts a reload. */
export function enter() {
  if (!checker) location.replace("#analyse");
}

addEventListener("beforeunload", (event) => maker && event.preventDefault());

export const readers = {
  picture: (file) => read(file, positions.current?.map),
  map: mapReader(async (map) => {
    (await read(content, map))();
    if (isSame(checker.map, map)) keep(map);
    else if (!maker) notify("That map does not fit the picture's markers.", "error");
  }),
};

const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const keptMaps = () => recallAll("map.");
const keptAs = (map) => keptMaps().find((each) => isSame(each.map, map))?.name;

function keep(map, name = keptAs(map)) {
  remember(name ?? newName("map."), { map, changed: Date.now() });
  redraw();
}

async function read(file, map = "classic") {
  if (maker && !confirm("Give up the map that you are making?")) return () => {};
  const kept = keptMaps().map((each) => each.map);
  const maps = [...(keptAs(map) ? [] : [map]), "classic"];
  notify("Reading the picture…");
  const reading = await call("read_picture", { content: file, maps, kept }, latest.restart());
  await overlay.load(file, reading);
  return () => {
    dismiss();
    [content, maker] = [file, undefined];
    checker = new Checker(overlay, reading, redraw);
    turn = new Turn(checker, positions.current?.rules ?? "classic", redraw);
    start();
  };
}

/** Controls that look the same are kept, so those of another picture or task must go first. */
function start() {
  overlay.show([]);
  for (const part of [bar, verdict, form]) fill(part);
  redraw();
}

/** The bar stays as it is while the user types in it. */
function redraw({ isTyping } = {}) {
  const task = maker ?? checker;
  task.draw();
  if (!isTyping) patch(bar, task.bar());
  patch(verdict, maker ? savingControls() : checker.verdict());
  if (maker) patch(form, maker.form());
  else if (checker.map) patch(form, adviceButton(), turn.form(), mapCard(), note(FOR_STUDY));
  else patch(form, unknownMapCard(), note(FOR_STUDY));
}

function adviceButton() {
  const advise = async () => {
    const { position } = await call("show", { position: turn.position() });
    turn.keep();
    location.assign(await linkTo(position));
  };
  const wanted = checker.doubtful.length ? "Check the markers first." : "Say who is to move.";
  const disabled = checker.doubtful.length > 0 || !turn.fields.to_move;
  return row(primary("Get advice", advise, { disabled }), disabled && note(wanted));
}

const unknownMapCard = () =>
  card(
    "No map that this browser knows fits the picture",
    html("p", "Make one from a picture of the whole board. Later pictures are then read at once."),
    row(
      primary("Make a map", makeMap, { disabled: checker.doubtful.length > 0 }),
      openButton("Open its map…"),
    ),
  );

function mapCard() {
  const disown = () => {
    checker.markers = checker.markers.filter(({ owner }) => owner);
    for (const marker of checker.markers) {
      marker.territory = undefined;
      marker.doubts = marker.doubts.filter((doubt) => !["territory", "stray"].includes(doubt));
    }
    checker.map = undefined;
    start();
  };
  const edit = () => {
    maker = new MapMaker(overlay, checker.markers, checker, redraw);
    start();
  };
  const drop = () => {
    if (!confirm("Forget this map? A file that you saved stays.")) return;
    forget(keptAs(checker.map));
    disown();
  };
  const disabled = checker.doubtful.length > 0;
  return row(
    keptAs(checker.map) && [button("Edit the map", edit, { disabled }), button("Forget it", drop)],
    button("It is another map", disown),
  );
}

async function makeMap() {
  const places = checker.markers.map(({ x, y }) => [x, y]);
  const borders = await call("propose_borders", { places }, latest.restart());
  maker = new MapMaker(overlay, checker.markers, { borders }, redraw);
  start();
}

function savingControls() {
  const leave = () => {
    maker = undefined;
    start();
  };
  const save = async () => {
    const { map, names } = maker;
    await call("table", { map, players: [] });
    const replaced = checker.map && keptAs(checker.map);
    for (const [index, marker] of checker.markers.entries()) marker.territory = names[index];
    checker.map = map;
    download("map.json", `${JSON.stringify(map, null, 2)}\n`);
    leave();
    keep(map, replaced);
    notify("The map is saved as a file, and this browser now knows it.");
  };
  const { fault } = maker;
  return [
    row(primary("Save the map", save, { disabled: Boolean(fault) }), button("Cancel", leave)),
    fault && html("p.fault", fault),
  ];
}
