// The form for the rules, built from the server's list of options.
import { call, catalog } from "../api.js";
import { checkbox, field, number, numberList, select } from "../controls.js";
import { html } from "../dom.js";
import { withMember } from "../lookup.js";
import { notify } from "../notice.js";
import { listed, titled } from "../words.js";

const overridesOf = (rules) => (typeof rules === "string" ? { preset: rules } : rules);

/** The full options behind a preset's name or an object of overrides. */
export function spelledOut(rules) {
  const overrides = overridesOf(rules);
  return { ...catalog.presets[overrides.preset ?? "classic"], ...overrides };
}

/** Totals show only through fog, so they go with it. */
export function withOption(rules, name, value) {
  const changed = withMember(overridesOf(rules), name, value);
  return changed.fog ? changed : withMember(changed, "show_totals", undefined);
}

/** What tells one choice from another: a word or a number, or the shape that holds numbers. */
function shapeOf(value) {
  if (typeof value !== "object") return String(value);
  return Array.isArray(value) ? "as listed…" : `${Object.keys(value)[0]}…`;
}

/** Each gets an option, a function that gives its value now, and one that sets it. */
const CONTROLS = {
  flag: ({ title }, now, set) => checkbox(title, now(), set),
  number: ({ title, least, most }, now, set) =>
    field(title, number(now(), set, { min: least, max: most })),
  list: ({ title }, now, set) => field(title, numberList(now(), set)),
  table: ({ title, least, most, default: usual }, now, set) =>
    Object.entries({ ...usual, ...now() }).map(([key, value]) => {
      const setMember = (chosen) => set(withMember(now(), key, chosen));
      return field(`${title}: ${key}`, number(value, setMember, { min: least, max: most }));
    }),
  choice({ title, values, examples }, now, set) {
    const all = [...values, ...examples];
    const choices = all.map((value) => [value, titled(shapeOf(value))]);
    const chosen = all.find((value) => shapeOf(value) === shapeOf(now()));
    return [field(title, select(choices, chosen, set)), figuresOf(title, now(), set)];
  },
};

/** The field for the numbers within a choice, if it has any. */
function figuresOf(title, value, set) {
  if (typeof value !== "object") return null;
  if (Array.isArray(value)) return field(`${title}: the list`, numberList(value, set));
  const [[key, figure]] = Object.entries(value);
  const setFigure = (chosen) => set({ [key]: chosen });
  return field(`${title}: ${key}`, number(figure, setFigure, { step: "any", required: true }));
}

/** A control for each of the named options. */
export const optionControls = (names, currentRules, onChange) =>
  names.map((name) =>
    CONTROLS[catalog.options[name].kind](
      catalog.options[name],
      () => spelledOut(currentRules())[name],
      (value) => onChange(withOption(currentRules(), name, value)),
    ),
  );

// These make another game of it, so they stand in sight. Teams are chosen by player.
const SETTINGS = ["fog", "show_totals", "trench", "portals"];

let isUnfolded = false;

/** `forDeal` adds the options that only shape a new game. `onChange` also gets any new preset. */
export function rulesPicker(currentRules, onChange, { forDeal = false } = {}) {
  const isMoot = (name) =>
    name === "teams" || (name === "show_totals" && !spelledOut(currentRules()).fog);
  const isShown = (name) => !isMoot(name) && (forDeal || !catalog.deal_options.includes(name));
  const controls = (names) =>
    html("div.fields", optionControls(names.filter(isShown), currentRules, onChange));
  const details = html(
    "details",
    { open: isUnfolded && "", ontoggle: (event) => (isUnfolded = event.target.open) },
    html("summary", "House rules"),
    controls(Object.keys(catalog.options).filter((name) => !SETTINGS.includes(name))),
  );
  const presets = Object.keys(catalog.presets).map((name) => [name, presetTitle(name)]);
  const choose = async (preset) => {
    const { rules, replaced } = await call("with_preset", { rules: currentRules(), preset });
    const names = listed(replaced.map((title) => `“${title}”`));
    if (replaced.length) notify(`${presetTitle(preset)} replaces your choice of ${names}.`);
    onChange(rules, preset);
  };
  return [
    field("Rules", select(presets, spelledOut(currentRules()).preset, choose)),
    controls(SETTINGS),
    details,
  ];
}

const presetTitle = (name) =>
  ({ neutral: "Two players and a neutral", missions: "Secret missions" })[name] ?? titled(name);
