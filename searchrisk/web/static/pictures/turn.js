// Asks for what a picture does not show: whose move it is, the cards, the sets and the rules.
import { catalog } from "../api.js";
import { button, card, field, number, row, select } from "../controls.js";
import { html } from "../dom.js";
import { withPlayerEarlier, withPlayerEntry } from "../editing/draft.js";
import { rulesPicker, withOption } from "../editing/rules.js";
import { own, remap } from "../lookup.js";
import { cardList, KINDS } from "../parts/hand.js";
import { recall, remember } from "../storage.js";
import { armies, capitalised, count } from "../words.js";
import { colourChip, isPlayer } from "./checking.js";

const PHASES = ["place", "attack", "fortify"];
const UNSEEN_COLOUR = "#b8bec6";

export class Turn {
  #checker;
  #redraw;

  /** A picture with no other colours than the last is taken to be of the same game. */
  constructor(checker, rules, redraw) {
    [this.#checker, this.#redraw] = [checker, redraw];
    const [players, last] = [Object.keys(checker.colours), recall("picture.turn")];
    const isSameGame = players.every((player) => last?.players.includes(player));
    this.fields = isSameGame ? last : { players, rules, cards: {} };
    this.fields = { ...this.fields, phase: "place", conquered: false, to_place: undefined };
    for (const player of this.fields.players) checker.colours[player] ??= UNSEEN_COLOUR;
  }

  #change(fields) {
    this.fields = { ...this.fields, ...fields };
    this.#redraw();
  }

  #heldBy(player) {
    return this.#checker.markers.filter(({ owner }) => owner === player);
  }

  /** The position's JSON. Without fog, a player with no marker is out, and holds no cards. */
  position() {
    const { markers, map } = this.#checker;
    const named = (owner) => this.#heldBy(owner).map(({ territory }) => territory);
    const hidden = named("hidden");
    const { rules, cards } = this.fields;
    const held = markers.filter(({ owner }) => isPlayer(owner));
    return {
      ...this.fields,
      map,
      rules: hidden.length ? withOption(rules, "fog", true) : rules,
      cards: remap(cards, (hand) => (hidden.length || named(hand[0]).length ? hand : null)),
      territories: Object.fromEntries(
        held.map((each) => [each.territory, { owner: each.owner, armies: each.armies }]),
      ),
      blizzards: named("blizzard"),
      hidden,
    };
  }

  keep() {
    remember("picture.turn", this.fields);
  }

  #setCards(player, hand) {
    this.#change(withPlayerEntry(this.fields, "cards", player, hand));
  }

  #seat(player, seat) {
    const held = this.#heldBy(player);
    const total = held.reduce((sum, marker) => sum + (marker.armies ?? 0), 0);
    const isMover = player === this.fields.to_move;
    const hand = cardList(own(this.fields.cards, player));
    const earlier = `Move ${player} earlier`;
    return html(
      "div.picture-seat",
      button(
        [colourChip(this.#checker.colours[player]), player],
        () => this.#change({ to_move: player }),
        { "aria-pressed": String(isMover), "aria-label": `${player} is to move` },
      ),
      html("span.note", count(held.length, "territory", "territories"), html("br"), armies(total)),
      isMover
        ? html("span")
        : number(hand.length || undefined, (cards) => this.#setCards(player, cards), {
            "aria-label": `Cards of ${player}`,
            placeholder: "cards",
            max: 99,
          }),
      button("↑", () => this.#change(withPlayerEarlier(this.fields, seat)), {
        class: "icon",
        "aria-label": earlier,
        title: earlier,
        disabled: !seat,
      }),
    );
  }

  #hand() {
    const cards = () => cardList(own(this.fields.cards, this.fields.to_move));
    const set = (hand) => this.#setCards(this.fields.to_move, hand);
    const chip = (kind, index) =>
      html(
        "span.chip",
        kind,
        button("×", () => set(cards().toSpliced(index, 1)), { "aria-label": `Remove ${kind}` }),
      );
    const adder = (kind) =>
      button(`+ ${kind}`, () => set([...cards(), kind]), { "data-repeats": "" });
    return [
      html("h2", `Cards of ${this.fields.to_move}`),
      html("div.row.kinds", KINDS.map(adder)),
      cards().length > 0 && row(cards().map(chip)),
    ];
  }

  #addPlayer() {
    const { players } = this.fields;
    const player = catalog.names.find((name) => !players.includes(name));
    this.#checker.colours[player] = UNSEEN_COLOUR;
    this.#change({ players: [...players, player] });
  }

  /** A colour that no marker has any more may be a slip of the reading, or a player under fog. */
  #removeUnseen() {
    const players = this.fields.players.filter((player) => this.#heldBy(player).length);
    const present = (entry) => (players.includes(entry[0]) ? entry : null);
    this.#checker.colours = remap(this.#checker.colours, present);
    const to_move = players.find((player) => player === this.fields.to_move);
    this.#change({ players, to_move, cards: remap(this.fields.cards, present) });
  }

  form() {
    const { players, to_move, phase, to_place, sets_traded } = this.fields;
    const set = (name) => (value) => this.#change({ [name]: value });
    const phases = PHASES.map((each) => [each, capitalised(each)]);
    const conquest = [
      [false, "Not yet"],
      [true, "Yes"],
    ];
    return [
      card(
        "Who is to move? The players stand in turn order",
        players.map((player, seat) => this.#seat(player, seat)),
        row(
          players.length < catalog.names.length &&
            button("Add a player", () => this.#addPlayer(), { class: "link" }),
          players.some((player) => !this.#heldBy(player).length) &&
            button("Remove those with no marker", () => this.#removeUnseen(), { class: "link" }),
        ),
        to_move && this.#hand(),
      ),
      card(
        null,
        html(
          "div.fields",
          field("Sets traded so far", number(sets_traded ?? 0, set("sets_traded"))),
          field(
            "Phase",
            select(phases, phase, (chosen) =>
              this.#change({ phase: chosen, to_place: undefined, conquered: false }),
            ),
          ),
          phase === "place"
            ? field("Armies to place", number(to_place, set("to_place"), { placeholder: "income" }))
            : field("Has conquered", select(conquest, this.fields.conquered, set("conquered"))),
        ),
        rulesPicker(() => this.fields.rules, set("rules")),
      ),
    ];
  }
}
