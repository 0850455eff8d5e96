"""The first moves that an answer lists, each with the value of the best turn that can follow it."""

import itertools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from searchrisk.positions import Position
from searchrisk.positions.moves import PLACE, TRADE, CoreMove
from searchrisk.search.answers import Alternative
from searchrisk.search.openings import Opening

if TYPE_CHECKING:
    from searchrisk._core.advice.report import Figures, Found


def list_alternatives(
    position: Position, found: "Found", asked: Sequence[Opening], is_exact: bool
) -> list[Alternative]:
    """One move for each territory or pair, and each that was asked about."""
    named = {each.steps[0][1] for each in asked if not each.is_list}
    best: dict[tuple[int, ...], tuple[CoreMove, Figures]] = {}
    for move, figures in itertools.chain(
        found["first_moves"], () if is_exact else _reorderings(position, found, named)
    ):
        option = move if move[0] == TRADE or move in named else move[:3]
        if option not in best or figures[0] > best[option][1][0]:
            best[option] = move, figures
    listed = [
        Alternative(move=position.write_move(move), value=value, margin=margin, cost_margin=cost)
        for move, (value, margin, cost) in best.values()
    ]
    listed += (each for each in compared_alternatives(found, asked) if "moves" in each)
    return sorted(listed, key=lambda each: -each["value"])


def compared_alternatives(found: "Found", asked: Sequence[Opening]) -> list[Alternative]:
    listed = []
    for opening, (value, margin, cost) in zip(asked, found["asked"], strict=False):
        listed.append(
            Alternative(move=opening.moves[0], value=value, margin=margin, cost_margin=cost)
        )
        if opening.is_list:
            listed[-1]["moves"] = opening.moves
    return listed


def _reorderings(
    position: Position, found: "Found", named: set[CoreMove]
) -> Iterator[tuple[CoreMove, "Figures"]]:
    """A turn's placements, or parts of them, can come first if an army is left for the trade."""
    if position.phase not in ("place", "setup") or all(
        kind == TRADE for kind, *_ in position.game.options()
    ):
        return
    for turn in found["turns"]:
        moves = (move for _, move, _ in turn["steps"])
        opening = list(itertools.takewhile(lambda move: move[0] in (PLACE, TRADE), moves))
        most = position.to_place - any(move[0] == TRADE for move in opening)
        for kind, _, target, armies in opening:
            if kind == PLACE and most > 0:
                whole = kind, 0, target, min(armies, most)
                parts = (move for move in named if move[:3] == whole[:3] and move < whole)
                yield from ((move, turn["figures"]) for move in (whole, *parts))
