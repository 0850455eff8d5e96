// What has happened in a game: the list of moves, and the news from it.
import { playerTag } from "../board/tokens.js";
import { html } from "../dom.js";

export function logItems(board, lines) {
  return lines.toReversed().map(({ player, text, move, isNotable }) => {
    const onpointerenter = () => board.mark("pointed", [{ move, kind: "own" }]);
    const onpointerleave = () => board.mark("pointed", []);
    const words = html(isNotable ? "b" : "span", text);
    return html("li", { onpointerenter, onpointerleave }, playerTag(board.table, player), words);
  });
}

/** A person's last move, or else the trades and eliminations since. */
export function news(table, lines, isHuman) {
  const since = lines.slice(lines.findLastIndex(({ player }) => isHuman(player)) + 1);
  const told = since.length ? since.filter(({ isNotable }) => isNotable) : lines.slice(-1);
  return told.slice(-3).map(({ player, text }) => html("p", playerTag(table, player), `: ${text}`));
}
