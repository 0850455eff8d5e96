// Takes down the moves of a game at a real table, and asks for its dice and cards.
import { call } from "../api.js";
import { playerTag } from "../board/tokens.js";
import { button } from "../controls.js";
import { fill, html } from "../dom.js";
import { withPlayerEntry } from "../editing/draft.js";
import { own } from "../lookup.js";
import { notify } from "../notice.js";
import { cardList, cardsForm, KINDS, UNKNOWN } from "../parts/hand.js";
import { Mover } from "../parts/mover.js";
import { isInFog } from "../sides.js";
import { diceForm } from "./dice.js";
import { positions } from "./history.js";

const handOf = (position, player = position.to_move) => cardList(own(position.cards, player));

/** The game on the board. Its user is whoever's cards are known, or else moved first. */
export function followedGame() {
  const { start, steps } = positions.game();
  const isKnown = (player) =>
    [start, positions.current].some((at) => handOf(at, player).some((card) => card !== UNKNOWN));
  return { start, steps, seats: { [start.players.find(isKnown) ?? start.to_move]: "human" } };
}

export class Follower {
  #scene;

  /** `begin()` gives the signal for a request. `onChange` gets each new scene, and its deed. */
  constructor(stage, begin, onChange) {
    Object.assign(this, { stage, board: stage.board, begin, onChange });
    this.mover = new Mover(this.board, (move) => this.#make(move));
  }

  offer(scene) {
    this.#scene = scene;
    const { position } = scene;
    const hand = handOf(position);
    const hasUnknown = hand.includes(UNKNOWN);
    const mayTrade = hasUnknown && hand.length >= 3 && position.phase === "place";
    // Whoever won with fewer dice may move fewer armies in.
    const isFree = position.phase === "occupy" && positions.lastDeed?.asked?.result;
    const options = isFree ? scene.options.map((option) => option.with(3, 1)) : scene.options;
    const mustTrade = scene.obstacle?.code === "unknown_set";
    this.mover.offer({ ...scene, options: mustTrade ? [] : options }, [
      mayTrade && button("Trade a set…", () => this.#askForSet()),
      hasUnknown && button("Name the cards", () => this.#askForHand()),
    ]);
  }

  /** Says what the last move did, and asks for the card that it earned. */
  tell(scene) {
    const { player, text, hasDrawn } = positions.lastDeed ?? {};
    const { table } = this.board;
    const question = { prompt: `Which card did ${player} get?`, cards: [UNKNOWN], verb: "Name it" };
    const name = ([card]) => card === UNKNOWN || this.#amend({ card });
    fill(
      this.stage.news,
      text && html("p", playerTag(table, player), `: ${text}`),
      hasDrawn && html("div.row", cardsForm(table, question, name)),
      this.#killQuestion(scene),
    );
  }

  /** Under fog only the user can know that a conquest took a player's last territory. */
  #killQuestion({ position, living }) {
    const { asked } = positions.lastDeed ?? {};
    if (!position.hidden || position.phase !== "occupy" || asked?.move.type !== "attack")
      return null;
    const before = positions.previous;
    const victim = before.territories[asked.move.to].owner;
    const isSeen = Object.values(position.territories).some(({ owner }) => owner === victim);
    const foes = living.filter((player) => isInFog(position, player));
    if (isSeen || !foes.includes(victim) || foes.length < 2) return null;
    const last = withPlayerEntry(before, "totals", victim, { territories: 1 });
    const kill = () =>
      this.#advance(last, asked, () => {
        positions.undo();
        positions.push(last);
      });
    const text = html("span", `Was that the last territory of ${victim}?`);
    return html("div.row", text, button(`Yes, ${victim} is out`, kill));
  }

  async #make(move) {
    const { occupy } = this.#scene.position;
    if (move.type === "attack") return this.#askForDice(move);
    if (move.type === "occupy" && move.armies < occupy.min) {
      await this.#amend({ last_dice: move.armies });
    }
    await this.#advance(positions.current, { move });
  }

  /** `beforeChange` runs once the server has accepted the move. */
  async #advance(position, asked, beforeChange) {
    const { scene, steps, text } = await call("advance", { position, ...asked }, this.begin());
    const player = position.to_move;
    const hasMore = handOf(scene.position, player).length > handOf(position).length;
    const hasDrawn = hasMore && asked.move.type !== "attack" && !asked.card;
    beforeChange?.();
    this.onChange(scene, { steps, asked, player, text, hasDrawn });
  }

  /** Makes the last move again, now that more is known of it. */
  #amend(more) {
    const asked = { ...positions.lastDeed.asked, ...more };
    return this.#advance(positions.previous, asked, () => positions.undo());
  }

  #askForDice(move) {
    const { position } = this.#scene;
    if (position.hidden?.includes(move.to)) {
      notify(`${move.to} is still hidden. Fill it in first.`);
      return this.offer(this.#scene);
    }
    const settle = (result) => this.#advance(position, { move, result });
    this.mover.rest(
      diceForm(position, move, settle, () => this.offer(this.#scene)),
      button("Roll for me", () => settle()),
    );
    this.board.mark("chosen", [{ move, kind: "own" }]);
    this.mover.element.scrollIntoView({ block: "nearest" });
  }

  #ask(question, onDone) {
    this.mover.rest(cardsForm(this.board.table, question, onDone, () => this.offer(this.#scene)));
    this.mover.element.querySelector("select").focus();
  }

  #askForSet() {
    const { position } = this.#scene;
    const prompt = `Which cards does ${position.to_move} lay down?`;
    this.#ask({ prompt, cards: KINDS.slice(0, 3), verb: "Trade", kinds: KINDS }, (cards) =>
      this.#advance(position, { move: { type: "trade", cards } }),
    );
  }

  #askForHand() {
    const { position } = this.#scene;
    const hand = handOf(position);
    const [prompt, known] = [`What does ${position.to_move} hold?`, (card) => card !== UNKNOWN];
    this.#ask(
      { prompt, cards: hand.filter((card) => !known(card)), verb: "Done" },
      async (cards) => {
        const all = [...hand.filter(known), ...cards];
        const named = withPlayerEntry(position, "cards", position.to_move, all);
        const scene = await call("show", { position: named }, this.begin());
        if (scene.obstacle?.code === "twin_cards") return notify(scene.obstacle.text, "error");
        // A record needs no step for this: its cards may stay unknown until they are traded.
        this.onChange(scene, { steps: [] });
      },
    );
  }
}
