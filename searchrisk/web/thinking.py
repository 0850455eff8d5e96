"""Searches. The page asks for a glance, and then for ever more nodes."""

from collections.abc import Mapping
from typing import Any

from searchrisk import search
from searchrisk.positions import Position, refuse_unknown_set
from searchrisk.search.answers import Threat, Turn
from searchrisk.search.stop_signal import StopSignal
from searchrisk.web.scenes import Json, sent_position, worded

GLANCE_NODES = 10_000
USUAL_SEARCH, LONGEST_SEARCH = 10.0, 60.0  # seconds
_FIGURES = ("value", "margin", "cost_margin")


def glance(position: Json) -> Json:
    return analyse(position, GLANCE_NODES)


def analyse(
    position: Json, nodes: int, is_longer: bool = False, *, stop_signal: StopSignal | None = None
) -> Json:
    """The engine shares a team's chance among its members. Here each has the whole of it."""
    asked = sent_position(position)
    refuse_unknown_set(asked)
    seconds = LONGEST_SEARCH if is_longer else USUAL_SEARCH
    analysis = search.analyse(asked, search.Limits(seconds, nodes=nodes), stop_signal=stop_signal)
    shares, size = analysis.win_probability, len(asked.team_of(asked.to_move))
    # A search ends a little early when its next step would not fit.
    is_out_of_time = analysis.nodes < nodes and analysis.time > seconds / 2
    return {
        "budget": nodes,
        "nodes": analysis.nodes,
        "time_limit": seconds if is_out_of_time else None,
        "cut_short": analysis.cut_short,
        "chances": [sum(shares[each] for each in asked.team_of(name)) for name in asked.players],
        "best": worded(analysis.move),
        "turns": [_times(size, turn) | {"plan": _steps(turn)} for turn in analysis.turns],
        "threats": [{**each, "places": _places(asked, each)} for each in analysis.threats],
        "truces": analysis.truces,
        "alternatives": [
            _times(size, each) | worded(each["move"]) for each in analysis.alternatives
        ],
    }


def _times(size: int, choice: Mapping[str, Any]) -> Json:
    return {key: size * value if key in _FIGURES else value for key, value in choice.items()}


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
