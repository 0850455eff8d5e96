"""Pins what the search does, so that a change to it shows. Update these on purpose only."""

import hashlib
import itertools

import searchrisk as sr
from searchrisk.benchmark import game_positions
from searchrisk.rules import FIRST_PRESETS, load_rules
from searchrisk.search import Limits

PRESETS = ("classic", "online", "capitals", "missions", "risiko")


def digest(found):
    return hashlib.sha256(repr(found).encode()).hexdigest()[:12]


def searches(nodes, **options):
    results = [sr.best_move(position, nodes=nodes, **options) for position in game_positions()]
    return sum(each.nodes for each in results), digest([each.plan for each in results])


def games(count):
    played = []
    tables = itertools.cycle(itertools.product((2, 3, 4, 6), PRESETS))
    for seed, (players, preset) in zip(range(count), tables, strict=False):
        rules = load_rules({"preset": preset, "round_limit": 12}, FIRST_PRESETS)
        start = sr.Position.new(players, rules=rules, seed=seed)
        bots = dict.fromkeys(start.players, sr.make_bot("expert", Limits(nodes=60)))
        played.append(
            [step.move for step in sr.play_game(start, bots, seed, keep_steps=True).steps]
        )
    return sum(map(len, played)), digest(played)


def test_the_default_search():
    assert searches(3000) == (174175, "b440f0ec384b")


def test_the_exact_search():
    assert searches(5000, exact=True) == (300922, "6ff02ce3fef0")


def test_the_rollouts():
    positions = list(game_positions())[::4]
    answers = [sr.best_move(position, nodes=20_000) for position in positions]
    values = [round(turn["value"], 6) for answer in answers for turn in answer.turns]
    rolled = [
        round(sr.rollout(position, [answer.move], games=4, workers=1)[0].value, 6)
        for position, answer in zip(positions, answers, strict=True)
    ]
    assert (digest(values), digest(rolled)) == ("13d049bb842d", "a5143215b878")


def test_whole_games():
    assert games(20) == (5026, "8a0870639981")
