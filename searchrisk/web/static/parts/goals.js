// What the players are after, what the next set pays, and how the game came out.
import { playerTag } from "../board/tokens.js";
import { card, note } from "../controls.js";
import { html } from "../dom.js";
import { own } from "../lookup.js";
import { armies, missionText } from "../words.js";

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

export const stakes = (scene) => note(`Goal: ${goalText(scene)}.`, nextSetText(scene));

/** The player's mission as it now stands, if it is known. */
export function missionNote({ missions, position }, player) {
  const mission = own(missions, player);
  if (!mission) return null;
  const victim = own(position.missions, player).destroy;
  const why = victim === player ? "the card names its own holder" : `${victim} is already out`;
  return note(`Mission: ${missionText(mission)}`, victim && !mission.destroy && `, as ${why}`);
}

export function resultCard(table, scene) {
  const place = (player) => html("li", playerTag(table, player), missionNote(scene, player));
  return card("The result", html("ol.ranking", scene.ranking.map(place)));
}
