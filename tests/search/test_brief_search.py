"""The short searches that play training games and the replies of a look ahead."""

import pytest

import searchrisk as sr
from tests.boards import classic

STOP = {"type": "end_attack"}


def planned_turn(position, nodes=250, limit="turn_nodes"):
    bot = sr.make_bot(f"expert:{limit}={nodes}")
    mover = position.to_move
    while position.to_move == mover and position.phase != "over":
        yield position, (move := bot.move(position))
        position = max(position.outcomes(move), key=lambda outcome: outcome[0])[1]


def test_it_trades_for_a_campaign():
    held = {"South America": "r1", "North America": "r1", "Australia": "r1"}
    cards = {"red": ["infantry"] * 3}
    position = classic("b1", held, phase="place", cards=cards, sets_traded=4)
    assert next(planned_turn(position))[1]["type"] == "trade"


@pytest.mark.parametrize("seed", range(6))
def test_it_ends_its_attack_only_when_little_is_left_to_gain(seed):
    position, move = next(
        step for step in planned_turn(sr.Position.new(2, seed=seed)) if step[1] == STOP
    )
    found = sr.best_move(position, nodes=2000, compare=[move])
    stopping = next(each for each in found.alternatives if each["move"] == STOP)
    assert found.turns[0]["value"] - stopping["value"] < 0.015


@pytest.mark.parametrize(
    ("nodes", "limit"), [(30, "turn_nodes"), (60, "turn_nodes"), (30, "nodes")]
)
def test_few_nodes_are_no_reason_for_a_ruinous_kill(nodes, limit):
    held = {"South America": "r1", "Venezuela": "r170", "Australia": "g1", "Siam": "g170"}
    position = classic("b1", held | {"Japan": "b100"}, ["red", "blue", "green"], phase="place")
    *_, (last, _) = planned_turn(position, nodes, limit)
    assert last.territories["Japan"] == {"owner": "blue", "armies": 100}


def test_a_great_stack_sweeps_the_thin_land_in_a_duel():
    held = {"Australia": "r1", "Siam": "r200", "Argentina": "b220"}
    *_, (last, _) = planned_turn(classic("b1", held, phase="place", sets_traded=12), 50)
    assert sum(each["owner"] == "red" for each in last.territories.values()) > 25
