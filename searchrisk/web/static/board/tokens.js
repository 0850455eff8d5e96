// Each seat has a shape as well as a colour, so that nobody has to go by colour alone.
import { html, svg } from "../dom.js";

export const TOKEN_RADIUS = 15;
export const UNOWNED_SHAPE = "M-11,0a11,11 0 1 0 22,0a11,11 0 1 0 -22,0";

const sign = (kind, x, y, text) =>
  svg(`g.sign.${kind}`, svg("circle", { cx: x, cy: y, r: 7.5 }), svg("text", { x, y }, text));

/** What stands around a token. */
export const drawSigns = ({ portal, capital, team, taken }) => [
  portal && svg("circle.portal", { r: 21 }),
  capital && svg("text.star", { x: -14, y: -10 }, "★"),
  team && sign("team", 15, -12, team),
  taken && sign("taken", -15, 11, "×"),
];

/** A player's token in small, for use beside text. */
export const swatch = (table, seat) =>
  svg(
    "svg.swatch",
    { viewBox: "-19 -19 38 38", "aria-hidden": "true" },
    svg("path", { d: table.styles[seat].shape, fill: table.styles[seat].fill }),
  );

export const playerTag = (table, name) =>
  html("span.player", swatch(table, table.players.indexOf(name)), html("span", name));
