// Whose turn it is, and the table of players.
import { playerTag } from "../board/tokens.js";
import { html } from "../dom.js";
import { own } from "../lookup.js";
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

export function headline(table, position) {
  const round = html("span.muted", `Round ${position.round ?? 1}`);
  if (position.phase !== "over") {
    const doing = DOING[position.phase ?? "place"];
    return html("h1.headline", playerTag(table, position.to_move), doing, round);
  }
  const ending = position.winner
    ? [playerTag(table, position.winner), "wins"]
    : "The round limit is reached";
  return html("h1.headline", ending, round);
}

function chanceCell(chance, style) {
  const bar = html("span.bar", { style: { width: `${chance * 100}%`, background: style.line } });
  return html("td.chance", html("div", html("span.track", bar), html("b", percent(chance))));
}

/** `chances` is by seat and `seats` names the bots; each is optional. */
export function standings(table, { position, incomes }, { chances, seats } = {}) {
  const rows = position.players.map((player, seat) => {
    const held = Object.values(position.territories).filter(({ owner }) => owner === player);
    const neutral = position.neutral?.includes(player);
    const isOut = !held.length && position.phase !== "claim";
    const figures = [
      held.length,
      held.reduce((sum, { armies }) => sum + armies, 0),
      neutral || isOut ? "" : incomes[seat],
      neutral || isOut ? "" : cardList(own(position.cards, player)).length,
    ];
    const bot = own(seats, player)?.replace("fuzzy:", "");
    return html(
      isOut ? "tr.out" : "tr",
      html("th", playerTag(table, player), bot && html("small.muted", ` ${bot}`)),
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
