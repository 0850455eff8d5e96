"""The short searches that play training games and the replies of a look ahead."""

import pytest

import searchrisk as sr
from searchrisk._core.players.engine import Engine
from searchrisk.bots import CoreBot
from searchrisk.evaluation import load_evaluator
from tests.boards import classic

STOP = {"type": "end_attack"}


def planned_turn(position):
    bot = CoreBot(Engine().configure(load_evaluator(), nodes=250, keeps_plans=True))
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
