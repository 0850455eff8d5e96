// The controls for teams and truces. A game here is anything with `players`, `teams` and `truces`.
import { field, listEditor, select } from "../controls.js";
import { html } from "../dom.js";
import { teamOf } from "../sides.js";
import { listed } from "../words.js";

const stillGroups = (groups) => groups.filter((group) => group.length > 1);

/** `swap` gives each player's new name, or undefined for one who leaves. */
export function renamedSides({ teams = [], truces = [] }, swap) {
  const renamed = (group) => group.map(swap).filter((player) => player !== undefined);
  return { teams: stillGroups(teams.map(renamed)), truces: stillGroups(truces.map(renamed)) };
}

/** The sides once a player has joined the team of `mate`, or with none has left their own. */
function regrouped(game, player, mate) {
  const { players, teams = [], truces = [] } = game;
  const joined = mate === undefined ? [] : [player, ...teamOf(game, mate)];
  const others = teams.map((team) =>
    team.filter((each) => each !== player && !joined.includes(each)),
  );
  const all = stillGroups([...others, players.filter((each) => joined.includes(each))]);
  return {
    teams: all.sort(([a], [b]) => players.indexOf(a) - players.indexOf(b)),
    truces: truces.filter((pair) => !pair.every((each) => joined.includes(each))),
  };
}

/** `now()` is the game, and `onChange` gets its new `teams` or `truces`. */
export function sidesEditor(now, onChange) {
  const game = now();
  const players = game.players.filter((player) => !game.neutral?.includes(player));
  const teamPicker = (player) => {
    const mates = players.filter((each) => each !== player).map((each) => [each, each]);
    const mate = teamOf(game, player).find((each) => each !== player);
    const join = (chosen) => onChange(regrouped(now(), player, chosen));
    return field(`Teammate of ${player}`, select([[undefined, "Nobody"], ...mates], mate, join));
  };
  const pairs = players.flatMap((one, seat) =>
    players
      .slice(seat + 1)
      .filter((other) => !teamOf(game, one).includes(other))
      .map((other) => [one, other]),
  );
  return [
    html("div.fields", players.map(teamPicker)),
    listEditor("a truce", game.truces, pairs, (truces) => onChange({ truces }), listed),
  ];
}
