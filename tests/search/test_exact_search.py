import itertools

import numpy as np
import pytest

import searchrisk as sr
from searchrisk._core.advice.exact_advice import ExactAdviser
from searchrisk.evaluation import load_evaluator
from tests.plain_search import plain_move_value


def small_position(seed):
    """Four to six territories with random borders, in any phase of a turn."""
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    names = list("ABCDEF"[: rng.integers(4, 7)])
    players = ["red", "blue", "green"][: pick(2, 3)]
    borders = {name: [] for name in names}
    for (left, a), (right, b) in itertools.combinations(enumerate(names), 2):
        if right == left + 1 or rng.random() < 0.25:
            borders[a].append(b)
            if rng.random() < 0.9:
                borders[b].append(a)
    owners = rng.permutation(players + [pick(*players) for _ in names[len(players) :]]).tolist()
    kinds = ("infantry", "cavalry", "artillery", "wild", "unknown")
    pictured = iter(names)  # the deck has one card for each territory

    def card():
        kind = pick(*kinds)
        return f"artillery:{name}" if kind == "artillery" and (name := next(pictured, "")) else kind

    return sr.Position.from_dict(
        {
            "map": {
                "continents": {
                    "West": {"bonus": pick(0, 1), "territories": names[:2]},
                    "East": {"bonus": 1, "territories": names[2:]},
                },
                "borders": borders,
            },
            "rules": {
                "cards": pick("none", [1], [2, 3]),
                "fortify": pick("adjacent", "connected", "one_step", "none"),
                "defense_dice": pick(2, 2, 3),
                "goal": pick("world", {"territories": len(names) - 1}),
                "cash_after_kill": pick(5, 6),
            },
            "players": players,
            "to_move": pick(*players),
            "phase": pick("place", "attack", "attack", "fortify", "fortify"),
            "to_place": pick(1, 2),
            "round": pick(1, 1, 1, 300),
            "territories": {
                name: {"owner": owner, "armies": pick(1, 1, 2, 2, 3, 4, 5)}
                for name, owner in zip(names, owners, strict=True)
            },
            "cards": {name: [card() for _ in range(rng.integers(5))] for name in players},
        }
    )


def plain_values(position, depth, evaluator):
    """The best value of each option, from what the mover can see."""
    hero, seat, values = position.to_move, position.game.mover, {}
    position, judge = position.seen_by(hero), load_evaluator(evaluator)
    for move in position.legal_moves():
        value = plain_move_value(
            position, move, depth, hero, lambda leaf: judge.evaluate(leaf.game)[seat]
        )
        values[option(move)] = max(value, values.get(option(move), 0))
    return values


def option(move):
    return str({key: value for key, value in move.items() if key != "armies"})


@pytest.mark.parametrize("seed", range(300))
def test_exact_search_equals_a_plain_one(seed):
    position, depth = small_position(seed), 2 + seed % 3
    evaluator = "handset" if seed % 2 else None
    expected = plain_values(position, depth, evaluator)
    result = sr.best_move(
        position, depth=depth, exact=True, evaluator=evaluator, threads=1 + (seed % 10 == 0)
    )
    found = {option(each["move"]): each["value"] for each in result.alternatives}
    assert found == pytest.approx(expected, abs=1e-9)
    best = pytest.approx(max(expected.values()), abs=1e-9)
    assert result.win_probability[position.to_move] == best
    assert expected[option(result.move)] == best
    assert sum(result.win_probability.values()) == pytest.approx(1)


@pytest.mark.parametrize("seed", range(1000, 1200))
def test_pruning_and_the_table_change_no_value_deep_into_the_replies(seed):
    game = small_position(seed).game

    def values(**switches):
        engine = ExactAdviser().configure(load_evaluator("handset"), **switches)
        moves = sorted(engine.analyse(game, depth=6)["first_moves"], key=lambda each: each[1])
        return {move[:3]: value for move, (value, *_) in moves}

    assert values() == pytest.approx(values(prunes=False, transposes=False), abs=1e-9)
