// The form for all of a position but its territories.
import { call, catalog } from "../api.js";
import { swatch } from "../board/tokens.js";
import {
  button,
  card,
  checkbox,
  field,
  listEditor,
  note,
  number,
  row,
  select,
} from "../controls.js";
import { html } from "../dom.js";
import { own, withItem, withMember } from "../lookup.js";
import { cardList, cardPicker, KINDS, UNKNOWN } from "../parts/hand.js";
import { capitalised, missionText } from "../words.js";
import {
  afresh,
  emptied,
  withPlayerEarlier,
  withPlayerEntry,
  withPlayerOut,
  withPlayerRenamed,
  withRules,
  withTurn,
} from "./draft.js";
import { mapPicker } from "./maps.js";
import { rulesPicker, spelledOut, withOption } from "./rules.js";
import { sidesEditor } from "./sides.js";

const PHASES = ["place", "attack", "fortify", "claim", "setup", "capital"];

const same = (values) => values.map((value) => [value, value]);

/** `restart` is like `change`, for a position that starts afresh. `now()` is the position. */
export function setupForm(table, now, change, restart) {
  return [
    boardCard(table, now, change, restart),
    turnCard(now, change),
    card(
      "Players, in turn order",
      now().players.map((_, seat) => playerRows(table, now, seat, change)),
      addPlayerButton(now, change),
    ),
    card(
      "Teams and truces",
      sidesEditor(now, (sides) => change(withSides(now(), sides))),
    ),
  ];
}

/** A position without teams would get those that its rules deal. */
const withSides = (position, sides) => ({
  ...position,
  ...sides,
  rules: withOption(position.rules, "teams", undefined),
});

function boardCard(table, now, change, restart) {
  const deal = async () => {
    const { map, rules, neutral, teams, truces, portals } = now();
    const players = now().players.filter((player) => !neutral?.includes(player));
    restart((await call("deal", { players, map, rules, teams, truces, portals })).position);
  };
  return card(
    "Board",
    note(
      "Type an owner's key and the armies, then Enter or Space. Click a territory to jump to it.",
    ),
    row(
      button("Clear the board", () => restart(emptied(now()))),
      button("Clear everything", () => restart(afresh(now()))),
      button("Deal at random", deal),
    ),
    note("“Clear the board” keeps the turn, the cards and the sets traded. A new map does not."),
    mapPicker(now().map, (chosen) => restart(afresh({ ...now(), map: chosen }))),
    rulesPicker(
      () => now().rules,
      (chosen) => change(withRules(now(), chosen)),
    ),
    spelledOut(now().rules).fog && note("Enter what you see. What is out of sight may stay empty."),
    listEditor("a portal", now().portals, table.territories, (portals) =>
      change({ ...now(), portals }),
    ),
  );
}

function turnCard(now, change) {
  const position = now();
  const set = (name) => (value) => change(withMember(now(), name, value));
  const turn = (name) => (value) => change(withTurn(now(), { [name]: value }));
  const phases = [...new Set([...PHASES, position.phase])].map((each) => [each, capitalised(each)]);
  const placing = ["place", "setup"].includes(position.phase);
  const { fog, trench, neutral_batch } = spelledOut(position.rules);
  const playerField = (title, name, players) =>
    field(title, select([[undefined, "The mover"], ...same(players)], position[name], set(name)));
  const held = Object.keys(position.territories).filter(
    (name) => position.territories[name].owner === position.to_move,
  );
  return card(
    "Turn",
    html(
      "div.fields",
      field("To move", select(same(position.players), position.to_move, turn("to_move"))),
      field("Phase", select(phases, position.phase, turn("phase"))),
      field(
        "Armies to place",
        number(position.to_place, set("to_place"), { placeholder: "income", disabled: !placing }),
      ),
      setsFields(position.sets_traded ?? 0, set("sets_traded")),
      field("Round", number(position.round ?? 1, set("round"), { min: 1 })),
      fog && playerField("Seen by", "viewer", position.players),
      neutral_batch > 0 &&
        position.phase === "setup" &&
        playerField("Placing for", "place_for", position.neutral ?? []),
    ),
    checkbox("Has conquered this turn", position.conquered ?? false, set("conquered")),
    trench && listEditor("a conquest of this turn", position.taken, held, set("taken")),
  );
}

function addPlayerButton(now, change) {
  const position = now();
  const name = catalog.names.find((each) => !position.players.includes(each));
  const add = () => change({ ...now(), players: [...now().players, name] });
  return button("Add a player", add, { disabled: position.players.length >= catalog.names.length });
}

function playerRows(table, now, seat, change) {
  const position = now();
  const { players } = position;
  const player = players[seat];
  const rename = ({ target }) => {
    const name = target.value.trim();
    if (!name || players.includes(name)) target.value = player;
    else change(withPlayerRenamed(now(), player, name));
  };
  const membership = (title, list) =>
    checkbox(title, position[list]?.includes(player) ?? false, (is) =>
      change({ ...now(), [list]: withItem(now()[list], player, is) }),
    );
  const icon = (text, label, disabled, edit) =>
    button(text, () => change(edit()), {
      class: "icon",
      "aria-label": label,
      title: label,
      disabled,
    });
  const set = (name) => (value) => change(withPlayerEntry(now(), name, player, value));
  const { goal, fog } = spelledOut(position.rules);
  return html(
    "div.seat",
    html(
      "div.seat-line",
      swatch(table, seat),
      html("input", {
        value: player,
        maxlength: 40,
        "aria-label": `Name of player ${seat + 1}`,
        onchange: rename,
      }),
      membership("Neutral", "neutral"),
      icon("↑", `Move ${player} earlier`, !seat, () => withPlayerEarlier(now(), seat)),
      icon("×", `Remove ${player}`, players.length <= 2, () => withPlayerRenamed(now(), player)),
    ),
    handEditor(table, player, cardList(own(position.cards, player)), set("cards")),
    fog &&
      checkbox(
        `${player} is out of the game`,
        own(position.totals, player)?.territories === 0,
        (is) => (is ? change(withPlayerOut(now(), player)) : set("totals")(undefined)),
      ),
    fog && totalsEditor(player, () => own(now().totals, player), set("totals")),
    (goal === "capitals" || goal.capitals > 0) &&
      capitalPicker(table, own(position.capitals, player), set("capitals")),
    goal === "missions" && missionPicker(table, own(position.missions, player), set("missions")),
    membership("The others know this hand and mission", "revealed"),
  );
}

function handEditor(table, player, cards, onChange) {
  const held = cards.map((text, index) => {
    const label = `card ${index + 1} of ${player}`;
    const remove = () => onChange(cards.toSpliced(index, 1));
    return html(
      "div.seat-line",
      cardPicker(table, text, label, (chosen) => onChange(cards.with(index, chosen))),
      button("×", remove, { class: "icon", "aria-label": `Remove ${label}` }),
    );
  });
  const add = (kind) => onChange([...cards, kind]);
  const choices = [[null, "Add a card"], ...same([...KINDS, UNKNOWN])];
  return [held, row(select(choices, null, add, { "aria-label": `Add a card for ${player}` }))];
}

function totalsEditor(player, totals, onChange) {
  const box = (name) => {
    const set = (value) => onChange(withMember(totals(), name, value));
    return field(
      `All ${name} of ${player}`,
      number(totals()?.[name], set, { placeholder: "unknown" }),
    );
  };
  return html("div.fields", box("territories"), box("armies"));
}

const capitalPicker = (table, capital, onChange) =>
  field("Capital", select([[undefined, "None"], ...same(table.territories)], capital, onChange));

function missionPicker(table, mission, onChange) {
  const names = table.continents.map(({ name }) => name);
  const share = (part) => Math.ceil((table.territories.length * part) / 42);
  const missions = [
    ...(mission ? [mission] : []),
    ...names.flatMap((one, index) =>
      names
        .slice(index + 1)
        .flatMap((other) => [{ continents: [one, other] }, { continents: [one, other, "any"] }]),
    ),
    { territories: share(24) },
    { territories: share(18), armies: 2 },
    ...table.players.map((destroy) => ({ destroy })),
  ];
  const choices = [[undefined, "Unknown"], ...missions.map((each) => [each, missionText(each)])];
  return field("Mission", select(choices, mission, onChange));
}

/** Where sets rise apart, each player has a count. */
function setsFields(traded, set) {
  if (typeof traded === "number") return field("Sets traded so far", number(traded, set));
  return Object.entries(traded).map(([player, count]) =>
    field(
      `Sets traded by ${player}`,
      number(count, (chosen) => set({ ...traded, [player]: chosen ?? 0 })),
    ),
  );
}
