"""Searches. The page asks for a glance, and then for ever more nodes."""

from searchrisk import search
from searchrisk.positions import Position
from searchrisk.search.answers import Threat, Turn
from searchrisk.search.stop_signal import StopSignal
from searchrisk.web.scenes import Json, sent_position, worded

GLANCE_NODES = 10_000
LONGEST_SEARCH = 10.0


def glance(position: Json) -> Json:
    return analyse(position, GLANCE_NODES)


def analyse(position: Json, nodes: int, *, stop_signal: StopSignal | None = None) -> Json:
    asked = sent_position(position)
    analysis = search.analyse(
        asked, search.Limits(LONGEST_SEARCH, nodes=nodes), stop_signal=stop_signal
    )
    return {
        "budget": nodes,
        "nodes": analysis.nodes,
        "cut_short": analysis.cut_short,
        "chances": [analysis.win_probability[player] for player in asked.players],
        "best": worded(analysis.move),
        "turns": [{**turn, "plan": _steps(turn)} for turn in analysis.turns],
        "threats": [{**each, "places": _places(asked, each)} for each in analysis.threats],
        "truces": analysis.truces,
        "alternatives": [{**each, **worded(each["move"])} for each in analysis.alternatives],
    }


def _steps(turn: Turn) -> list[Json]:
    steps = zip(turn["plan"], turn["odds"], strict=True)
    return [worded(move) | {"odds": odds} for move, odds in steps]


def _places(position: Position, threat: Threat) -> list[str]:
    """The territories that a threat is about."""
    board, target = position.map, threat["target"]
    if threat["kind"] == "eliminate":
        return [name for name, held in position.territories.items() if held["owner"] == target]
    continents = [each for each in board.continents if each.name == target]
    return [board.territories[index] for each in continents for index in each.territories]
