"""Searches. The page asks for a glance, and then for ever more nodes."""

from searchrisk import search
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
        "depth": analysis.depth,
        "nodes": analysis.nodes,
        "chances": [analysis.win_probability[player] for player in asked.players],
        "plan": [worded(move) for move in analysis.plan],
        "alternatives": [each | worded(each["move"]) for each in analysis.alternatives],
    }
