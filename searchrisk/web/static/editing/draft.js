// Changes to a position's JSON, which may be unfinished. The server says whether it is legal.
import { remap, withItem, withMember } from "../lookup.js";
import { teamOf } from "../sides.js";
import { spelledOut, withOption } from "./rules.js";
import { renamedSides } from "./sides.js";

const BY_PLAYER = ["cards", "capitals", "missions", "totals"];

/** An empty board for a new game among the same players. */
export function afresh({ map, rules, players, neutral, teams }) {
  const to_move = players.find((player) => !neutral?.includes(player));
  return { map, rules, players, neutral, teams, to_move, phase: "place", territories: {} };
}

/** The same game and turn, with nothing on the board. */
export function emptied(position) {
  const { blizzards, hidden, totals, taken, ...rest } = withTurn(position, {});
  const isUnderWay = ["attack", "fortify"].includes(rest.phase);
  return { ...rest, phase: isUnderWay ? rest.phase : "place", territories: {} };
}

/** Whether a sheet's owners are players of this game. */
export const isOfGame = (sheet, { players }) =>
  players.every((player, seat) => player === sheet.players[seat]);

/** A sheet holds only a board, so the rest of its game stays as it is. */
export function withSheet(position, sheet) {
  const next = withBoardOf(position, sheet);
  return sheet.hidden.length ? underFog(next) : next;
}

function withBoardOf(position, sheet) {
  if (!isOfGame(sheet, position)) return { ...afresh(sheet), ...sheet };
  const neutral = [...new Set([...(position.neutral ?? []), ...sheet.neutral])];
  const capitals = { ...position.capitals, ...sheet.capitals };
  const next = { ...emptied(position), ...sheet, neutral, capitals };
  const owners = Object.values(sheet.territories).map(({ owner }) => owner);
  const seat = next.players.indexOf(next.to_move);
  const inTurn = [...next.players.slice(seat), ...next.players];
  const to_move = inTurn.find((player) => owners.includes(player) && !neutral.includes(player));
  return !to_move || to_move === next.to_move ? next : withTurn(next, { to_move, phase: "place" });
}

/** Without fog nothing is hidden, and without trenches no conquest is remembered. */
export function withRules(position, rules) {
  const { hidden, totals, viewer, taken, place_for, ...rest } = position;
  const { fog, trench, neutral_batch } = spelledOut(rules);
  const kept = [
    fog && { hidden, totals, viewer },
    trench && { taken },
    neutral_batch && { place_for },
  ];
  return Object.assign(rest, ...kept, { rules });
}

const underFog = (position) => ({ ...position, rules: withOption(position.rules, "fog", true) });

/** `holding` is {owner, armies}, "blizzard", "hidden", or undefined to clear the territory. */
export function withHolding(position, name, holding) {
  const next = {
    ...position,
    territories: withMember(position.territories, name, holding?.owner ? holding : undefined),
    blizzards: withItem(position.blizzards, name, holding === "blizzard"),
    hidden: withItem(position.hidden, name, holding === "hidden"),
    taken: position.taken?.filter((each) => each !== name || holding?.owner === position.to_move),
  };
  return holding === "hidden" ? underFog(next) : next;
}

/** Sets `to_move` or `phase`, and forgets what belonged to the old one. */
export function withTurn(position, change) {
  const { to_place, occupy, winner, moved, fortified, card_bonus_taken, place_for, ...rest } =
    position;
  const phase = occupy || position.phase === "over" ? "attack" : position.phase;
  const ofTheMover = change.to_move && { conquered: false, taken: [] };
  return { ...rest, phase, ...ofTheMover, ...change };
}

/** The position in which a player is known to hold no territory, and so no cards. */
export const withPlayerOut = (position, player) =>
  withPlayerEntry(withPlayerEntry(position, "cards", player), "totals", player, { territories: 0 });

/** Of the viewer's foes, it keeps only who is out. */
function withoutSightings(position) {
  const { territories, hidden, totals, viewer } = position;
  const side = teamOf(position, viewer);
  const theirs = Object.keys(territories).filter((name) => !side.includes(territories[name].owner));
  return {
    ...position,
    territories: remap(territories, (entry) => (theirs.includes(entry[0]) ? null : entry)),
    hidden: [...hidden, ...theirs],
    totals: remap(totals, (entry) => (Object.values(entry[1]).includes(0) ? entry : null)),
  };
}

/**
 * A view cannot follow the moves of the viewer's foes, so it goes on to the viewer's turn. By then
 * what was seen of them is out of date.
 */
export function atViewersTurn(position) {
  const { players, to_move, viewer, phase, round = 1 } = position;
  const isOpening = ["setup", "capital"].includes(phase);
  const isNextRound = !isOpening && players.indexOf(viewer) < players.indexOf(to_move);
  const turn = { to_move: viewer, phase: isOpening ? phase : "place" };
  return withTurn(withoutSightings(position), {
    ...turn,
    viewer: undefined,
    round: round + isNextRound,
  });
}

/** Renames a player everywhere, or removes one if `name` is undefined. */
export function withPlayerRenamed(position, old, name) {
  const swap = (player) => (player === old ? name : player);
  const swapAll = (players = []) => players.map(swap).filter((player) => player !== undefined);
  const players = swapAll(position.players);
  const next = {
    ...position,
    players,
    neutral: swapAll(position.neutral),
    revealed: swapAll(position.revealed),
    to_move: swap(position.to_move) ?? players[0],
    winner: swap(position.winner),
    viewer: swap(position.viewer),
    place_for: swap(position.place_for),
    ...renamedSides(position, swap),
    territories: remap(position.territories, ([territory, { owner, armies }]) =>
      swap(owner) === undefined ? null : [territory, { owner: swap(owner), armies }],
    ),
  };
  for (const field of BY_PLAYER) {
    next[field] = remap(position[field], ([player, value]) =>
      swap(player) === undefined ? null : [swap(player), value],
    );
  }
  next.missions = remap(next.missions, ([player, mission]) => {
    if (mission.destroy !== old) return [player, mission];
    return name === undefined ? null : [player, { destroy: name }];
  });
  return next;
}

export function withPlayerEarlier(position, seat) {
  const players = position.players.toSpliced(
    seat - 1,
    2,
    position.players[seat],
    position.players[seat - 1],
  );
  return { ...position, players };
}

export const withPlayerEntry = (position, field, player, value) => ({
  ...position,
  [field]: withMember(position[field], player, value),
});
