"""What breaking a truce would bring, from a search of the same position without it."""

from searchrisk.positions import Position
from searchrisk.search.answers import Analysis, Threat, Truce, Turn
from searchrisk.search.wording import describe_breach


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


def weigh_breach(position: Position, partner: str, kept: Analysis, broken: Analysis) -> Truce:
    """`kept` is the advice with the truce, and `broken` that without it."""
    best = broken.turns[0]
    attack = next((turn for turn in broken.turns if _attacks(position, turn, partner)), None)
    gain = (attack or best)["value"] - kept.turns[0]["value"]
    gain = gain if attack else min(gain, 0)
    revenge = next((each for each in broken.threats if _hurts(position, each, partner)), None)
    summary = describe_breach(partner, gain, attack, revenge)
    return Truce(
        player=partner, gain=gain, risk=revenge["chance"] if revenge else 0, summary=summary
    )


def _attacks(position: Position, turn: Turn, partner: str) -> bool:
    land = {name for name, held in position.territories.items() if held["owner"] == partner}
    return any(move["type"] == "attack" and move["to"] in land for move in turn["plan"])


def _hurts(position: Position, threat: Threat, partner: str) -> bool:
    return threat["player"] == partner and (
        threat["kind"] in ("win", "break_continent")
        or (threat["kind"], threat["target"]) == ("eliminate", position.to_move)
    )
