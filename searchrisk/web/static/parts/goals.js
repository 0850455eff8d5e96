// What the players are after, what the next set pays, and how the game came out.
import { call } from "../api.js";
import { playerTag } from "../board/tokens.js";
import { card, note } from "../controls.js";
import { html } from "../dom.js";
import { own } from "../lookup.js";
import { teamOf } from "../sides.js";
import { armies, listed, missionText } from "../words.js";

function goalText({ rules: { goal }, to_win }) {
  if (goal === "missions") return "complete your mission";
  if (goal === "capitals") return "hold every capital";
  if (goal.capitals) return `hold your own capital and ${goal.capitals} more`;
  return goal === "world" ? "put every rival out" : `hold ${to_win} territories`;
}

function nextSetText({ next_sets: { mixed, ...alike } }) {
  if (mixed === undefined) return "";
  if (Object.values(alike).every((pay) => pay === mixed)) {
    return ` The next set pays ${armies(mixed)}.`;
  }
  const pays = Object.entries(alike).map(([kind, pay]) => `${kind} ${pay}`);
  return ` Sets pay: ${pays.join(", ")}, one of each ${mixed}.`;
}

function settingsText({
  position: { teams = [], truces = [], portals, capitals = {} },
  rules,
  unseen,
}) {
  const seats = Object.entries(capitals).map(([player, name]) => `${player}'s ${name}`);
  const groups = (title, all) => all.length > 0 && `${title}: ${all.map(listed).join("; ")}.`;
  return [
    groups("Teams, each with one win and one chance", teams),
    seats.length > 0 && `The stars mark the capitals: ${listed(seats)}.`,
    groups("Truces", truces),
    portals && `The portals, in violet rings, join ${listed(portals)}.`,
    rules.trench && "A territory just taken cannot attack.",
    unseen.length > 0 && "Fog lies on the grey territories.",
  ]
    .filter(Boolean)
    .join(" ");
}

export function stakes(scene) {
  const settings = settingsText(scene);
  const { round_limit, rank_by } = scene.rules;
  const limit = `If nobody has won after round ${round_limit}, the most ${rank_by} win.`;
  return [note(`Goal: ${goalText(scene)}.`, nextSetText(scene)), note(limit, " ", settings)];
}

/** The player's mission as it now stands, if it is known. */
export function missionNote({ missions, position }, player) {
  const mission = own(missions, player);
  if (!mission) return null;
  const victim = own(position.missions, player).destroy;
  const fate = teamOf(position, player).includes(victim) ? "a teammate" : "already out";
  const why = victim === player ? "the card names its own holder" : `${victim} is ${fate}`;
  return note(`Mission: ${missionText(mission)}`, victim && !mission.destroy && `, as ${why}`);
}

/** The game's `start` and `steps` tell in which order the players fell. */
export async function resultCard(table, scene, { start, steps }, signal) {
  const line = ({ player, place, out }) =>
    html(
      "li",
      { value: place },
      playerTag(table, player),
      out && html("small.muted", ` out in round ${out}`),
      missionNote(scene, player),
    );
  const places = await call("final_places", { start, steps }, signal);
  return card("The result", html("ol.ranking", places.map(line)));
}
