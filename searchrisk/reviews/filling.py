"""Fills a record's gaps with the likeliest moves, so that they can be graded like any others."""

import dataclasses
import functools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from searchrisk.errors import InputError
from searchrisk.importers.gaps import changed
from searchrisk.inference import Board, Line, board_of, holdings, likeliest_line
from searchrisk.inference.clues import Clues
from searchrisk.positions import Position
from searchrisk.positions.moves import TRADE
from searchrisk.records import Gap, Record, Step

# How surprising it is that the sets, or the hand, come out other than the later board has them.
OTHER_SETS, OTHER_HAND = 20, 4
# And that a set was traded, or an owned card paid, without the boards saying so.
UNSEEN_TRADE, UNSEEN_BONUS = 4, 3
LEAST_SET, CARD_BONUS = 4, 2
DOUBT_A_BATTLE = 0.01


class Filled(NamedTuple):
    record: Record  # its gaps are all of the kind 'skip'
    doubts: dict[int, float]  # for each step that was worked out, what widens its margin
    ungraded: list[str]  # for each gap that no moves explain, the round and the cause


class _Opening(NamedTuple):
    start: Position
    sets: int = 0  # that are traded before they must be
    choice: int = 0  # among the owned cards that may get the bonus
    surprise: float = 0


def fill_gaps(record: Record) -> Filled:
    if not record.gaps:
        return Filled(record, {}, [])
    steps, gaps = list[Step](), dict[int, list[Gap]]()
    doubts, ungraded, numbers = dict[int, float](), [], []
    for before, event, after in record.events():
        if isinstance(event, Step):
            numbers.append(len(steps))
            steps.append(event)
            continue
        if event.kind != "skip":
            try:
                start, line = _explain(before, after, ends_turn=event.kind == "turn")
                gaps.setdefault(len(steps), []).append(Gap("skip", start))
                doubts.update(enumerate(_doubts(line), len(steps)))
                steps += (Step(**entry) for entry in line.entries)
            except InputError as error:
                ungraded.append(f"round {before.round:,}: {error}")
        gaps.setdefault(len(steps), []).append(Gap("skip", after))
    ending, numbers = record.ending, [*numbers, len(steps)]
    if ending:
        forfeits = tuple(
            msgspec.structs.replace(each, step=numbers[min(max(each.step, 0), len(numbers) - 1)])
            for each in ending.forfeits
        )
        ending = msgspec.structs.replace(ending, forfeits=forfeits)
    filled = dataclasses.replace(record, steps=steps, gaps=gaps, ending=ending)
    return Filled(filled, doubts, ungraded)


def _doubts(line: Line) -> list[float]:
    """The more battles, the less sure are their order and their armies. The turn's end is known."""
    kinds = [entry["move"]["type"] for entry in line.entries]
    doubt = DOUBT_A_BATTLE * max(kinds.count("attack") - 1, 0)
    return [doubt * (kind not in ("end_attack", "fortify", "end_turn")) for kind in kinds]


def _explain(before: Position, after: Position, *, ends_turn: bool) -> tuple[Position, Line]:
    """Also gives the start, which may have gained a guess at the fog, or a set's armies."""
    if before.phase not in ("place", "attack", "fortify"):
        raise InputError(f"no turn can be worked out from the {before.phase} phase")
    before, goal = _through_fog(before, after)
    found, faults = list[tuple[float, Position, Line]](), []
    for start, sets, choice, surprise in _openings(before, goal):
        if surprise >= min((each[0] for each in found), default=math.inf):
            continue
        trader = functools.partial(_next_set, before.sets_traded + sets, choice, after)
        try:
            line = likeliest_line(start, goal, trader, ends_turn=ends_turn)
        except InputError as error:
            faults.append(error)
            continue
        misfit = _misfit(before, line.end, after) if start.cards == before.cards else 0
        found.append((surprise + line.surprise + misfit, start, line))
    if not found:
        raise faults[0]
    return min(found, key=lambda each: each[0])[1:]


def _through_fog(before: Position, after: Position) -> tuple[Position, Board]:
    """What the mover saw only afterwards is taken to have been there, and the rest is guessed.

    The guess is never graded, since each decision is judged by the view again.
    """
    mover, seen = before.to_move, after.territories
    if before.hidden:
        guess = Position(before.lineup, before.game.with_guessed_secrets(before.game.mover, 0))
        later = {t: seen[t] for t in before.hidden if t in seen and seen[t]["owner"] != mover}
        whole = holdings(before, board_of(guess)) | later
        before = changed(before, {"territories": whole, "hidden": None, "totals": None})
    held = [(before.territories | seen).get(name) for name in before.map.territories]
    owners, armies = board_of(before)
    for index, holding in enumerate(held):
        if holding:
            owners[index], armies[index] = before.players.index(holding["owner"]), holding["armies"]
    return before, Board(owners, armies)


def _openings(before: Position, goal: Board) -> Iterator[_Opening]:
    hand, has_set = before.cards[before.to_move], bool(_trades(before))
    shown = [card.partition(":")[2] for card in hand if card != "wild"]
    owned = sum(before.territories.get(name, {}).get("owner") == before.to_move for name in shown)
    yield _Opening(before)
    for sets in range(1, 1 + has_set * min(len(hand) // 3, 2)):
        yield from (_Opening(before, sets, choice) for choice in range(owned + 1))
        if "" in shown and before.rules.card_bonus != "none":
            start = changed(before, {"to_place": before.to_place + CARD_BONUS})
            yield _Opening(start, sets, surprise=UNSEEN_BONUS)
    are_cards_told = any(before.cards.values()) or before.sets_traded
    may_hide_set = "unknown" in hand and len(hand) >= 3 if are_cards_told else True
    if before.phase == "place" and before.rules.cards != "none" and may_hide_set:
        clues = Clues(before, goal, may_fortify=False)
        armies = round(clues.usual_loss) - clues.shortfall
        if armies - before.to_place >= LEAST_SET:
            cards = before.cards | {before.to_move: hand[:-3]}
            start = changed(before, {"to_place": armies, "cards": cards})
            yield _Opening(start, surprise=UNSEEN_TRADE)


def _trades(position: Position) -> list[list[str]]:
    options = (option[:4] for option in position.game.options() if option[0] == TRADE)
    return [position.write_move(option)["cards"] for option in options]


def _next_set(up_to: int, choice: int, after: Position, position: Position) -> Sequence[str] | None:
    """Of the sets that are due, the one that leaves what the later board shows, or pays most."""
    trades = _trades(position)
    is_forced = bool(trades) and position.game.options()[-1][0] == TRADE
    if position.sets_traded >= up_to and not is_forced:
        return None
    hand, kept = (Counter(each.cards[position.to_move]) for each in (position, after))
    ways: dict[tuple[int, int], dict[tuple[int, ...], list[str]]] = {}  # by merit, then board
    for cards in (each[first:] + each[:first] for each in trades for first in range(3)):
        traded = position.replay({"type": "trade", "cards": cards})
        merit = ((hand - Counter(cards)) & kept).total(), traded.to_place
        ways.setdefault(merit, {}).setdefault(tuple(traded.game.armies), cards)
    best = list(ways[max(ways)].values()) if ways else [[]]
    return best[choice % len(best)]


def _misfit(before: Position, end: Position, after: Position) -> float:
    mover = before.to_move
    other_sets = before.sets_traded < after.sets_traded != end.sets_traded
    other_hand = any(after.cards.values()) and len(after.cards[mover]) != len(end.cards[mover])
    return OTHER_SETS * other_sets + OTHER_HAND * other_hand
