// The game in progress, which the browser keeps after every move.
import { call } from "../api.js";
import { recall, remember } from "../storage.js";

const LOGGED = 200;
const MOST_TAKEN_BACK = 20;

/** A game is {start, seats, steps, position, log, earlier}, or null. */
export const savedGame = () => recall("game");

function saved(game) {
  remember("game", game);
  return game;
}

export const newGame = (position, seats) =>
  saved({ start: position, seats, steps: [], position, log: [] });

/** The game after the frames that the server played, ending at `position`. */
export const extended = (game, frames, position, earlier = []) =>
  saved({
    ...game,
    position,
    earlier,
    steps: [...game.steps, ...frames.map(({ step }) => step)],
    log: [...game.log, ...frames.map(logLine)].slice(-LOGGED),
  });

/** Like `extended`, for a person's move. It can be taken back if it met no dice and no deck. */
export function afterOwnMove(game, frame, position) {
  const { map, ...before } = game.position;
  const isSettled = frame.step.result || frame.step.card;
  const earlier = isSettled ? [] : [...(game.earlier ?? []), before].slice(-MOST_TAKEN_BACK);
  return extended(game, [frame], position, earlier);
}

export const takenBack = (game) =>
  saved({
    ...game,
    position: { map: game.position.map, ...game.earlier.at(-1) },
    earlier: game.earlier.slice(0, -1),
    steps: game.steps.slice(0, -1),
    log: game.log.slice(0, -1),
  });

export const logLine = ({ player, text, step, is_notable }) => ({
  player,
  text,
  move: step.move,
  isNotable: is_notable,
});

export const recordOf = ({ start, seats, steps }) => call("write_record", { start, seats, steps });
