"""What breaking a truce would bring, from a search of the same position without it."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from searchrisk.positions import Move, Position
from searchrisk.search.alternatives import compared_alternatives
from searchrisk.search.answers import Analysis, Threat, Truce
from searchrisk.search.naming import name_threats, name_turn
from searchrisk.search.openings import Opening
from searchrisk.search.wording import describe_breach

if TYPE_CHECKING:
    from searchrisk._core.advice.report import Found


def partners_of(position: Position) -> list[str]:
    """Those whom the mover's advice spares: none, once no other rival is left."""
    mover = position.to_move
    rivals = set(position.living) - {*position.team_of(mover), *position.lineup.neutral}
    paired = {name for pair in position.truces if mover in pair for name in pair}
    may_attack = position.phase in ("place", "attack", "occupy") and bool(rivals - paired)
    return [name for name in position.players if may_attack and name in rivals & paired]


def without_truce(position: Position, partner: str) -> Position:
    kept = [pair for pair in position.truces if set(pair) != {position.to_move, partner}]
    return Position.from_dict(position.to_dict() | {"truces": kept})


def breaks_truce(position: Position, moves: Iterable[Move]) -> str | None:
    """The first partner whom the moves attack."""
    partners = partners_of(position)
    return next((owner for owner in _victims(position, moves) if owner in partners), None)


def add_breach(
    analysis: Analysis, free: Position, partner: str, found: "Found", asked: Sequence[Opening]
) -> None:
    """`found` is the search of `free`, the position without the truce."""
    turns = [(name_turn(free, each), each) for each in found["turns"]]
    attack, played = next(
        (each for each in turns if partner in _victims(free, each[0]["plan"])), (None, turns[0][1])
    )
    value, margin, _ = played["figures"]
    gain = value - analysis.turns[0]["value"]
    gain = gain if attack else min(gain, 0)
    threats = name_threats(free, played if "threats" in played else found["turns"][0])
    revenge = next((each for each in threats if _hurts(free, each, partner)), None)
    truce = Truce(
        player=partner,
        gain=gain,
        gain_margin=math.hypot(margin, analysis.margin),
        risk=revenge["chance"] if revenge else 0,
        summary=describe_breach(partner, gain, attack, revenge),
    )
    analysis.truces.append(truce)
    analysis.nodes += found["nodes"]
    # The advice keeps the truce, so its move stays first even where a breach is worth more.
    others = analysis.alternatives[1:] + compared_alternatives(found, asked)
    analysis.alternatives[1:] = sorted(others, key=lambda each: -each["value"])


def _victims(position: Position, moves: Iterable[Move]) -> list[str]:
    owners, index = position.game.owners, position.map.territory_names.index
    seats = (owners[index(move["to"], "to")] for move in moves if move["type"] == "attack")
    return [position.players[seat] for seat in seats if seat < len(position.players)]


def _hurts(position: Position, threat: Threat, partner: str) -> bool:
    return threat["player"] == partner and (
        threat["kind"] in ("win", "break_continent")
        or (threat["kind"], threat["target"]) == ("eliminate", position.to_move)
    )
