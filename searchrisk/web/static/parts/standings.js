// Whose turn it is, and the table of players.
import { playerTag } from "../board/tokens.js";
import { html } from "../dom.js";
import { spelledOut } from "../editing/rules.js";
import { own } from "../lookup.js";
import { isInFog, teamLetter, teamOf } from "../sides.js";
import { percent } from "../words.js";
import { cardList } from "./hand.js";

const DOING = {
  claim: "to claim",
  setup: "to set up",
  capital: "to choose a capital",
  place: "to place",
  attack: "to attack",
  occupy: "to move in",
  fortify: "to fortify",
};

/** At the round limit, the first of the `ranking` wins. */
export function headline(table, position, ranking) {
  const { round_limit, rank_by } = spelledOut(position.rules ?? "classic");
  const limit = position.rules ? ` of ${round_limit}` : "";
  const round = html("span.muted", `Round ${position.round ?? 1}${limit}`);
  if (position.phase !== "over") {
    const doing = DOING[position.phase ?? "place"];
    return html("h1.headline", playerTag(table, position.to_move), doing, round);
  }
  const winner = position.winner ?? ranking?.[0];
  if (winner === undefined) return html("h1.headline", "The round limit is reached", round);
  const winners = teamOf(position, winner);
  const tags = winners.map((player, index) => [index > 0 && " and ", playerTag(table, player)]);
  const how = position.winner ? "" : ` on ${rank_by}, at the round limit`;
  return html("h1.headline", tags, (winners.length > 1 ? " win as a team" : " wins") + how, round);
}

/** Territories and armies. A count that the fog may have cut short ends in a plus. */
function strength(position, player) {
  const held = Object.values(position.territories).filter(({ owner }) => owner === player);
  const seen = [held.length, held.reduce((sum, { armies }) => sum + armies, 0)];
  if (!isInFog(position, player)) return seen;
  const totals = own(position.totals, player);
  return [totals?.territories ?? `${seen[0]}+`, totals?.armies ?? `${seen[1]}+`];
}

function chanceCell(chance, style) {
  const bar = html("span.bar", { style: { width: `${chance * 100}%`, background: style.line } });
  return html("td.chance", html("div", html("span.track", bar), html("b", percent(chance))));
}

/** `chances` is by seat and `seats` names the bots; each is optional. */
export function standings(table, { position, incomes, living }, { chances, seats } = {}) {
  const rows = position.players.map((player, seat) => {
    const neutral = position.neutral?.includes(player);
    const isOut = !living.includes(player) && position.phase !== "claim";
    const income = isInFog(position, player) ? "?" : incomes[seat];
    const team = teamLetter(position, player);
    const figures = [
      ...(isOut ? [0, 0] : strength(position, player)),
      neutral || isOut ? "" : income,
      neutral || isOut ? "" : cardList(own(position.cards, player)).length,
    ];
    const bot = own(seats, player)?.replace("fuzzy:", "");
    return html(
      isOut ? "tr.out" : "tr",
      html(
        "th",
        html(
          "span.sided",
          playerTag(table, player),
          team && html("span.team", { title: `Team ${team}` }, team),
        ),
        isOut && html("span.fallen", "out"),
        bot && html("small.muted", ` ${bot}`),
      ),
      figures.map((figure) => html("td", figure)),
      chances && (neutral ? html("td") : chanceCell(chances[seat], table.styles[seat])),
    );
  });
  const titles = ["Player", "Lands", "Armies", "Income", "Cards", chances && "Chance"];
  const head = html(
    "tr",
    titles.filter((title) => title !== undefined).map((title) => html("th", title)),
  );
  return html("table.standings", html("thead", head), html("tbody", rows));
}
