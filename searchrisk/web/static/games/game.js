// The game in progress, which the browser keeps after every move.
import { call } from "../api.js";
import { own } from "../lookup.js";
import { cardList } from "../parts/hand.js";
import { recall, remember } from "../storage.js";

const LOGGED = 200;
const MOST_TAKEN_BACK = 20;

/**
 * A game is {start, seats, steps, position, log, earlier, fallen, isOpen}, or null. Under fog its
 * positions and steps are sealed, and only the server reads them.
 */
export const savedGame = () => recall("game");

export const isSealed = (game) => Boolean(game.position.sealed);

export const HUMAN = "human";

export const peopleIn = ({ seats }) => Object.keys(seats).filter((name) => seats[name] === HUMAN);

export const hasSecrets = ({ cards, missions }, player) =>
  cardList(own(cards, player)).length > 0 || Boolean(own(missions, player));

/** Whether people at one screen hold cards or missions that they keep from each other. */
export function hasCoveredHands(game) {
  const people = peopleIn(game);
  const isShared = people.length > 1 && !game.isOpen && game.position.phase !== "over";
  return isShared && people.some((player) => hasSecrets(game.position, player));
}

/** Whether its record, which holds everything, would give something away. */
export const isSecret = (game) => isSealed(game) || hasCoveredHands(game);

/** At a shared screen, a turn that is handed on is finished. */
export function mayTakeBack(game) {
  const mover = game.earlier?.at(-1)?.to_move;
  return mover !== undefined && (mover === game.position.to_move || peopleIn(game).length === 1);
}

function saved(game) {
  remember("game", game);
  return game;
}

export const newGame = (position, seats) =>
  saved({ start: position, seats, steps: [], position, log: [] });

/** The game after the steps that the server played. */
export const extended = (game, { steps, frames, position, fallen }, earlier = []) =>
  saved({
    ...game,
    position,
    earlier,
    fallen,
    steps: [...game.steps, ...steps],
    log: [...game.log, ...frames.map(logLine)].slice(-LOGGED),
  });

/** Like `extended`, for a person's move. It can be taken back if it met no dice and no deck. */
export function afterOwnMove(game, played) {
  const { map, ...before } = game.position;
  const earlier = played.has_luck ? [] : [...(game.earlier ?? []), before].slice(-MOST_TAKEN_BACK);
  return extended(game, played, earlier);
}

export const takenBack = (game) =>
  saved({
    ...game,
    position: { map: game.position.map, ...game.earlier.at(-1) },
    earlier: game.earlier.slice(0, -1),
    steps: game.steps.slice(0, -1),
    log: game.log.slice(0, -1),
  });

/** The game with its log as `viewer` saw it, or with no viewer as it all happened. */
export async function recollected(game, viewer, signal) {
  const frames = await call("recollect", { start: game.start, steps: game.steps, viewer }, signal);
  return saved({ ...game, log: frames.map(logLine).slice(-LOGGED) });
}

export async function withoutFog(game, signal) {
  const position = await call("lift_fog", { position: game.position }, signal);
  return recollected({ ...game, position, earlier: [] }, undefined, signal);
}

export const withOpenHands = (game) => saved({ ...game, isOpen: true });

export const logLine = ({ player, text, move, is_notable }) => ({
  player,
  text,
  move,
  isNotable: is_notable,
});

export const recordOf = ({ start, seats, steps }) => call("write_record", { start, seats, steps });
