// Who is on whose side in a position, and whose view it is.

export const teamOf = ({ teams = [] }, player) =>
  teams.find((team) => team.includes(player)) ?? [player];

/** What marks the tokens of a team, or undefined for a player who is in none. */
export const teamLetter = ({ teams = [] }, player) =>
  "ABCDEFGH"[teams.findIndex((team) => team.includes(player))];

/** Whose view the position is, or undefined if nothing is hidden. */
export const viewerOf = (position) =>
  position.hidden?.length ? (position.viewer ?? position.to_move) : undefined;

/** Whether the fog may hide some of what a player holds. */
export function isInFog(position, player) {
  const viewer = viewerOf(position);
  return viewer !== undefined && !teamOf(position, viewer).includes(player);
}
