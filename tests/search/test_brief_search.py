"""The short searches that play training games and the replies of a look ahead."""

from searchrisk._core.players.engine import Engine
from searchrisk.bots import CoreBot
from searchrisk.evaluation import load_evaluator
from tests.boards import classic


def planned_turn(position):
    bot = CoreBot(Engine().configure(load_evaluator(), nodes=250, keeps_plans=True))
    mover, moves = position.to_move, []
    while position.to_move == mover and position.phase != "over":
        moves.append(bot.move(position))
        position = max(position.outcomes(moves[-1]), key=lambda outcome: outcome[0])[1]
    return moves


def test_it_trades_for_a_campaign():
    held = {"South America": "r1", "North America": "r1", "Australia": "r1"}
    cards = {"red": ["infantry"] * 3}
    position = classic("b1", held, phase="place", cards=cards, sets_traded=4)
    assert planned_turn(position)[0]["type"] == "trade"


def test_it_leaves_no_easy_conquest_unmade_in_a_duel():
    stacks = ("Alaska", "Peru", "Iceland", "Congo", "Ural", "Japan", "New Guinea")
    position = classic("b1", dict.fromkeys(stacks, "r4"), phase="place")
    sources = {move["from"] for move in planned_turn(position) if move["type"] == "attack"}
    assert sources >= set(stacks)
