// Cards on show, and the forms that name them.
import { button, primary, row, select } from "../controls.js";
import { html } from "../dom.js";
import { armies } from "../words.js";

export const UNKNOWN = "unknown";
export const PICTURED = ["infantry", "cavalry", "artillery"];
export const KINDS = [...PICTURED, "wild"];

export const cardList = (hand) => (Array.isArray(hand) ? hand : Array(hand ?? 0).fill(UNKNOWN));

/** A card's kind, and the territory on it or undefined. */
function partsOf(card) {
  const [kind, ...territory] = card.split(":");
  return [kind, territory.join(":") || undefined];
}

export const cardChips = (cards) =>
  cards
    .map(partsOf)
    .map(([kind, territory]) => html("span.chip", kind, territory && html("small", territory)));

export const cardText = (card) => partsOf(card).filter(Boolean).join(" of ");

export function payText({ armies: paid, bonuses }) {
  const extras = Object.entries(bonuses).map(([name, count]) => `, and ${count} on ${name}`);
  return armies(paid) + extras.join("");
}

/** Two lists that choose a card's kind and its territory. `label` tells it from other cards. */
export function cardPicker(table, card, label, onChange, kinds = [UNKNOWN, ...KINDS]) {
  let [kind, territory] = partsOf(card);
  const report = (chosen) => {
    [kind, territory] = chosen;
    places.disabled = !PICTURED.includes(kind);
    onChange(territory === undefined || places.disabled ? kind : `${kind}:${territory}`);
  };
  const names = [[undefined, "It shows…"], ...table.territories.map((name) => [name, name])];
  const places = select(names, territory, (chosen) => report([kind, chosen]), {
    "aria-label": `Territory on ${label}`,
    disabled: !PICTURED.includes(kind),
  });
  const choices = kinds.map((each) => [each, each]);
  const sorts = select(choices, kind, (chosen) => report([chosen, territory]), {
    "aria-label": `Kind of ${label}`,
  });
  return html("span.card-picker", sorts, places);
}

/** Asks what each of `cards` is, and gives `onDone` the list. */
export function cardsForm(table, { prompt, cards, verb, kinds }, onDone, onCancel) {
  const chosen = [...cards];
  const pickers = cards.map((card, index) =>
    cardPicker(table, card, `card ${index + 1}`, (text) => chosen.splice(index, 1, text), kinds),
  );
  return [
    html("span.prompt", prompt),
    row(
      pickers,
      primary(verb, () => onDone(chosen)),
      onCancel && button("Cancel", onCancel),
    ),
  ];
}
