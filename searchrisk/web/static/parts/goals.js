// What the players are after, what the next set pays, and how the game came out.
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

function settingsText({ position: { teams = [], truces = [], portals }, rules, unseen }) {
  const groups = (title, all) => all.length > 0 && `${title}: ${all.map(listed).join("; ")}.`;
  return [
    groups("Teams, which share their win and their chance", teams),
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
  return [note(`Goal: ${goalText(scene)}.`, nextSetText(scene)), settings ? note(settings) : null];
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

export function resultCard(table, scene) {
  const place = (player) => html("li", playerTag(table, player), missionNote(scene, player));
  return card("The result", html("ol.ranking", scene.ranking.map(place)));
}
