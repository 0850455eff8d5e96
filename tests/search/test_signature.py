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
    assert searches(3000) == (172381, "63a137ff7834")


def test_the_exact_search():
    assert searches(5000, exact=True) == (301622, "19a8253c8f07")


def test_whole_games():
    assert games(20) == (5344, "361519daef92")
