"""Exact values in a puzzle's position.

There the mover has the last turn of the game and loses unless the goal is reached. A search to the
end of that turn meets only finished games, so no evaluator has a say in its values.
"""

from itertools import islice
from typing import NamedTuple

from searchrisk.battles.exact import odds
from searchrisk.positions import Move, Position
from searchrisk.search import Limits, analyse
from searchrisk.search.analysis import MOST_COMPARED

# Processors differ in a sum's last bits, which must not decide between equal moves.
DIGITS = 10


class Valued(NamedTuple):
    move: Move
    value: float


def conquests_needed(position: Position) -> int:
    goal = position.rules.territories_to_win(len(position.map.territories))
    return goal - position.game.owners.count(position.game.mover)


def decisions_left(position: Position) -> int:
    """No line of the turn is longer, even if its first attack stops early."""
    game, needed = position.game, conquests_needed(position)
    stacks = sum(o == game.mover and n > 1 for o, n in zip(game.owners, game.armies, strict=True))
    # A conquest is two decisions and may split a stack; a lost battle uses a stack up.
    return 3 * needed + stacks + 3


def valued_moves(position: Position, extra: list[Move] | None = None) -> list[Valued]:
    """The best move for each pair of territories, and `extra`, from the best down."""
    limits = Limits(depth=decisions_left(position))
    found = analyse(position, limits, exact=True, evaluator="handset", compare=extra or [])
    valued = [Valued(each["move"], round(each["value"], DIGITS)) for each in found.alternatives]
    return sorted(valued, key=lambda each: (-each.value, position.read_move(each.move)))


def value(position: Position, hero: str) -> float:
    if position.phase == "over":
        return float(position.winner == hero)
    return valued_moves(position)[0].value


def armies_on(position: Position, territory: str) -> int:
    return position.game.armies[position.map.territory_names.exact[territory]]


def battle_odds(position: Position, move: Move) -> float | None:
    if move["type"] != "attack":
        return None
    win = odds(armies_on(position, move["from"]) - 1, armies_on(position, move["to"])).win
    return round(win, DIGITS)


def ceilings(position: Position, moves: list[Valued]) -> list[float]:
    """For each move, the most that it gives with any `stop_at`."""
    best = {position.read_move(move)[:3]: value for move, value in moves}
    retreats = (
        {**move, "stop_at": stop}
        for move, _ in moves
        if move["type"] == "attack"
        for stop in range(2, armies_on(position, move["from"]))
    )
    while batch := list(islice(retreats, MOST_COMPARED)):
        for move, value in valued_moves(position, batch):
            option = position.read_move(move)[:3]
            if option in best:
                best[option] = max(best[option], value)
    return list(best.values())


def is_puzzle(position: Position, margin: float) -> bool:
    """Whether one attack leads every other move by `margin`, though another has better odds."""
    moves = valued_moves(position)
    if len(moves) < 3 or moves[0].value - moves[1].value < margin:
        return False
    own, *others = (battle_odds(position, move) or 0 for move, _ in moves)
    return own < max(others) and moves[0].value - max(ceilings(position, moves[1:])) >= margin
