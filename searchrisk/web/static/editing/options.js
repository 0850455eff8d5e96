// The controls that choose a map and rules.
import { call, catalog } from "../api.js";
import { checkbox, field, number, select } from "../controls.js";
import { html } from "../dom.js";
import { openButton } from "../files.js";
import { withMember } from "../lookup.js";
import { capitalised } from "../words.js";

const TITLES = {
  risiko: "RisiKo!",
  neutral: "Two players and a neutral",
  missions: "Secret missions",
};
const DICE = [
  [2, "2"],
  [3, "3"],
];
const CHOICES = {
  cards: [
    "Card sets",
    [
      ["progressive", "4, 6, 8, 10…"],
      ["fixed", "Fixed by kind"],
      ["risiko", "RisiKo!"],
      [[5], "Always 5"],
      ["none", "No cards"],
    ],
  ],
  card_bonus: [
    "Owned-card bonus",
    [
      ["once", "Once a turn"],
      ["each", "Each card"],
      ["none", "None"],
    ],
  ],
  fortify: [
    "Fortify",
    [
      ["adjacent", "One, adjacent"],
      ["connected", "One, connected"],
      ["unlimited", "Unlimited"],
      ["one_step", "Each army one step"],
      ["none", "None"],
    ],
  ],
  goal: [
    "Goal",
    [
      ["world", "The whole map"],
      [{ share: 0.7 }, "70% of the map"],
      [{ territories: 24 }, "24 territories"],
      ["capitals", "All capitals"],
      ["missions", "Missions"],
    ],
  ],
  defense_dice: ["Defense dice", DICE],
  capital_defense_dice: ["A capital's dice", DICE],
};

const titled = (name) => [name, TITLES[name] ?? capitalised(name)];

/** A view's reader of map files; see main.js. */
export const mapReader = (onMap) => async (content) => {
  const map = await call("open_map", { content });
  return () => onMap(map);
};

export function mapPicker(map, onChange) {
  const choices = catalog.maps.map(titled);
  if (typeof map !== "string") choices.push([map, "From your file"]);
  return html(
    "div.fields",
    field("Map", select(choices, map, onChange)),
    openButton("Open a map…"),
  );
}

const overridesOf = (rules) => (typeof rules === "string" ? { preset: rules } : rules);

/** The full options behind a preset's name or an object of overrides. */
export function spelledOut(rules) {
  const overrides = overridesOf(rules);
  return { ...catalog.presets[overrides.preset ?? "classic"], ...overrides };
}

let isUnfolded = false;

/** `forDeal` adds the options that only shape a new game. */
export function rulesPicker(currentRules, onChange, { forDeal = false } = {}) {
  const full = spelledOut(currentRules());
  const set = (option) => (value) =>
    onChange(withMember(overridesOf(currentRules()), option, value));
  const selects = Object.entries(CHOICES).map(([option, [title, usual]]) => {
    const text = JSON.stringify(full[option]);
    const isUsual = usual.some(([value]) => JSON.stringify(value) === text);
    return field(
      title,
      select(isUsual ? usual : [...usual, [full[option], text]], full[option], set(option)),
    );
  });
  const amount = (title, option, min) => field(title, number(full[option], set(option), { min }));
  const details = html(
    "details",
    { open: isUnfolded && "", ontoggle: (event) => (isUnfolded = event.target.open) },
    html("summary", "House rules"),
    html(
      "div.fields",
      selects,
      amount("Trade after a kill at", "cash_after_kill", 5),
      amount("Round limit", "round_limit", 1),
      forDeal && [amount("Blizzards", "blizzards", 0), amount("Neutrals", "neutrals", 0)],
    ),
    checkbox("Five cards force a trade", full.forced_trades, set("forced_trades")),
  );
  return [
    field("Rules", select(Object.keys(catalog.presets).map(titled), full.preset, onChange)),
    details,
  ];
}
