// Cards on show.
import { html } from "../dom.js";

export const cardList = (hand) => (Array.isArray(hand) ? hand : Array(hand ?? 0).fill("unknown"));

export const cardChips = (cards) =>
  cards.map((text) => {
    const [kind, ...territory] = text.split(":");
    return html("span.chip", kind, territory.length > 0 && html("small", territory.join(":")));
  });
