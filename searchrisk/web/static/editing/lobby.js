// The form that starts a game.
import { catalog } from "../api.js";
import { Board } from "../board/board.js";
import { tableFor } from "../board/table.js";
import { swatch } from "../board/tokens.js";
import { button, card, field, note, patch, primary, select } from "../controls.js";
import { html } from "../dom.js";
import { HUMAN } from "../games/game.js";
import { recall, remember } from "../storage.js";
import { capitalised } from "../words.js";
import { mapPicker } from "./maps.js";
import { rulesPicker, spelledOut } from "./rules.js";
import { renamedSides, sidesEditor } from "./sides.js";

const STARTS = [
  ["place", "Dealt and set up at random"],
  ["setup", "Dealt, and we place our armies"],
  ["claim", "We claim the territories"],
];
const SEATS = [
  [HUMAN, "A person"],
  ...catalog.levels.map((level) => [level, `Engine: ${level}`]),
  ...Object.keys(catalog.personalities).map((name) => [`fuzzy:${name}`, capitalised(name)]),
  ["random", "Random moves"],
];
const USUAL = {
  map: "classic",
  rules: "classic",
  start: "place",
  seats: [HUMAN, "medium", "fuzzy:builder", "fuzzy:hunter"],
};

export class Lobby {
  #board = new Board();
  #form = html("aside");
  #actions = html("div.row");
  #choices = recall("lobby") ?? USUAL;
  #onBack;

  /** `onStart` gets the map, rules, start, players, seats, teams and truces. */
  constructor(onStart) {
    this.onStart = onStart;
    const top = html("div.top", html("h1.headline", "A new game"), this.#actions);
    this.element = html("div.stage.lobby", html("div.table", top, this.#board.element), this.#form);
  }

  /** `onBack` returns to the game in progress, if there is one. */
  async show(onBack) {
    this.#onBack = onBack;
    const choices = this.#choices;
    const players = catalog.names.slice(0, choices.seats.length);
    const table = await tableFor({ map: choices.map, players });
    if (choices !== this.#choices) return;
    this.#board.show(table, { territories: {} });
    patch(this.#form, this.#cards(table, players));
    const start = () => {
      const { seats } = this.#choices;
      return this.onStart({ ...this.#choices, players: catalog.names.slice(0, seats.length) });
    };
    patch(
      this.#actions,
      onBack && button("Back to my game", onBack),
      primary("Start the game", start),
    );
  }

  chooseMap(map) {
    return this.#choose({ map });
  }

  #choose(change) {
    this.#choices = { ...this.#choices, ...change };
    remember("lobby", this.#choices);
    return this.show(this.#onBack);
  }

  /** A `preset` that has just been chosen may bring its board, or its number of seats. */
  #chooseRules(rules, preset) {
    const { seats, map } = this.#choices;
    const boardOfPreset = catalog.maps.includes(preset) && typeof map === "string" ? preset : map;
    const isDuel = preset && spelledOut(preset).neutrals;
    const table = isDuel && { seats: seats.slice(0, 2), teams: [], truces: [] };
    return this.#choose({ rules, map: boardOfPreset, ...table });
  }

  /** The later seats move up, and take their sides with them. */
  #remove(seat) {
    const swap = (player) => catalog.names[catalog.names.toSpliced(seat, 1).indexOf(player)];
    const seats = this.#choices.seats.toSpliced(seat, 1);
    const sides = seats.length > 2 ? this.#choices : {};
    return this.#choose({ seats, ...renamedSides(sides, swap) });
  }

  #cards(table, players) {
    const { map, start, seats } = this.#choices;
    const add = () => this.#choose({ seats: [...seats, "medium"] });
    return [
      card(
        "Players",
        seats.map((_, seat) => this.#seat(table, seat)),
        button("Add a player", add, { disabled: seats.length >= catalog.names.length }),
      ),
      seats.length > 2 &&
        card(
          "Teams and truces",
          sidesEditor(
            () => ({ ...this.#choices, players }),
            (sides) => this.#choose(sides),
          ),
        ),
      card(
        "Game",
        mapPicker(map, (chosen) => this.chooseMap(chosen)),
        field(
          "Start",
          select(STARTS, start, (chosen) => this.#choose({ start: chosen })),
        ),
        rulesPicker(
          () => this.#choices.rules,
          (chosen, preset) => this.#chooseRules(chosen, preset),
          { forDeal: true },
        ),
      ),
    ];
  }

  #seat(table, seat) {
    const { seats } = this.#choices;
    const name = table.players[seat];
    const choose = (bot) => this.#choose({ seats: seats.with(seat, bot) });
    const habits = catalog.personalities[seats[seat].replace("fuzzy:", "")];
    return html(
      "div.seat",
      html(
        "div.seat-line",
        swatch(table, seat),
        html("span.seat-name", name),
        select(SEATS, seats[seat], choose, { "aria-label": `Who plays ${name}` }),
        button("×", () => this.#remove(seat), {
          class: "icon",
          "aria-label": `Remove ${name}`,
          disabled: seats.length <= 2,
        }),
      ),
      habits && note(habits),
    );
  }
}
