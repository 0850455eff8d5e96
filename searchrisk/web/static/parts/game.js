// The game in progress, which the browser keeps after every move.
import { call } from "../api.js";
import { recall, remember } from "../storage.js";

const LOGGED = 200;

/** A game is {start, seats, steps, position, log}, or null. */
export const savedGame = () => recall("game");

function saved(game) {
  remember("game", game);
  return game;
}

export const newGame = (position, seats) =>
  saved({ start: position, seats, steps: [], position, log: [] });

/** The game after the frames that the server played, ending at `position`. */
export const extended = (game, frames, position) =>
  saved({
    ...game,
    position,
    steps: [...game.steps, ...frames.map(({ step }) => step)],
    log: [...game.log, ...frames.map(logLine)].slice(-LOGGED),
  });

export const logLine = ({ player, text, step }) => ({ player, text, move: step.move });

export const recordOf = ({ start, seats, steps }) => call("write_record", { start, seats, steps });
