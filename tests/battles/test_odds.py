import csv
import math
import pickle
import random
import subprocess
import sys
from collections import defaultdict
from fractions import Fraction

import numpy as np
import pytest

import searchrisk as sr
from searchrisk.battles.histogram import histogram
from tests import plain_battles
from tests.shared import DATA

OSBORNE = DATA / "osborne-table3.csv"


def plain_chain(attackers, chain, dice, faces, stop_at, reserve):
    """{(conquered, attackers, defenders): chance}"""
    idle, ended = reserve - 1, defaultdict(float)
    stacks = {attackers + 1 - idle: 1.0}
    for taken, defenders in enumerate(chain):
        arriving, stacks = stacks, defaultdict(float)
        for stack, chance in arriving.items():
            stop = stop_at if taken else max(1, stop_at - idle)
            endings = {(stack, defenders): 1}
            if stack > stop or not taken:
                endings = plain_battles.endings(dice[taken], stack, defenders, stop, faces)
            for (left, standing), share in endings.items():
                if standing:
                    ahead = standing + sum(chain[taken + 1 :])
                    ended[taken, left - 1 + taken + idle, ahead] += chance * share
                else:
                    stacks[left - 1] += chance * share
    for stack, chance in stacks.items():
        ended[len(chain), stack - 1 + len(chain) + idle, 0] += chance
    return ended


@pytest.mark.parametrize(
    ("battle", "options", "win", "error"),
    [
        ((1, 2), {}, 275 / 2592, 1e-15),
        ((3, 2), {}, 6610505 / 10077696, 1e-15),
        ((10, 10), {}, 0.5675928721351303, 1e-15),
        ((9, 10), {}, 0.479935, 5e-7),
        ((10, 10), {"defense_dice": 3}, 0.19024758299215, 1e-14),
        ((100, 100), {}, 0.824362866124977, 1e-14),
        ((1000, 1000), {}, 0.998911323428952, 1e-13),
        ((50, [10] * 5), {}, 0.635226521413684, 1e-14),
        ((10, 10), {"stop_at": 6}, 0.203033, 5e-7),
        ((10, 10), {"reserve": 6}, 0.118275, 5e-7),
        ((1, 1), {"faces": 20}, 19 / 40, 1e-15),
    ],
)
def test_known_battles_have_their_known_chance(battle, options, win, error):
    assert sr.odds(*battle, **options).win == pytest.approx(win, abs=error)


@pytest.mark.skipif(not OSBORNE.exists(), reason="no reference data")
def test_odds_and_the_table_match_osbornes():
    rows = list(csv.reader(OSBORNE.read_text().splitlines()))[1:]
    assert len(rows) == 100
    for attackers, defenders, published, exact, *_ in rows:
        battle = int(attackers), int(defenders)
        for win in sr.odds(*battle).win, sr.win_table(10)[battle]:
            assert win == pytest.approx(float(Fraction(exact)), abs=1e-15)
            assert win == pytest.approx(float(published), abs=5e-4)


@pytest.mark.parametrize(
    ("dice", "counts"), [(2, [2890, 2611, 2275]), (3, [6420, 10017, 12348, 17871])]
)
def test_a_stop_one_below_the_stack_is_a_single_roll(dice, counts):
    endings = sr.odds(9, 9, defense_dice=dice, stop_at=9).endings
    assert [ending.chance * sum(counts) for ending in endings] == pytest.approx(counts)


def test_chains_with_every_option_end_as_the_plain_chain_does():
    rng = random.Random(2)
    for _ in range(400):
        attackers, chain = rng.randint(1, 22), [rng.randint(1, 7) for _ in range(rng.randint(1, 4))]
        dice, faces = [rng.choice([2, 3]) for _ in chain], rng.choice([2, 4, 6, 6])
        stop_at, reserve = (rng.choice([1, rng.randint(1, attackers)]) for _ in range(2))
        expected = plain_chain(attackers, chain, dice, faces, stop_at, reserve)
        found = sr.odds(
            attackers, chain, defense_dice=dice, faces=faces, stop_at=stop_at, reserve=reserve
        )
        assert len(found.endings) == len(expected)
        assert {end[:3]: end.chance for end in found.endings} == pytest.approx(expected, 1e-12, 0)
        _, left, standing = np.average(list(expected), 0, list(expected.values()))
        assert found.attacker_losses == pytest.approx(attackers - left)
        assert found.defender_losses == pytest.approx(sum(chain) - standing)
        for index, chance in enumerate(found.conquests):
            assert chance == pytest.approx(sum(p for end, p in expected.items() if end[0] > index))


@pytest.mark.parametrize(("dice", "attackers"), [(2, 1030), (3, 2050)])
def test_a_large_chain_agrees_with_the_win_table(dice, attackers):
    table = sr.win_table(attackers, defense_dice=dice)
    first = sr.odds(attackers, 700, defense_dice=dice).endings
    win = sum(end.chance * table[end.attackers - 1, 500] for end in first if end.conquered)
    assert sr.odds(attackers, [700, 500], defense_dice=dice).win == pytest.approx(win, abs=1e-12)


@pytest.mark.parametrize(
    "battle",
    [(100_000, 100_000), (100_000, 1), (1, 100_000), (3, [900] * 100), (2000, [1] * 1024)],
)
def test_the_largest_attacks_have_chances_that_sum_to_one(battle):
    result = sr.odds(*battle)
    assert 0 <= result.win <= 1
    assert math.fsum(ending.chance for ending in result.endings) == pytest.approx(1, abs=1e-13)


def test_the_fewest_attackers_are_just_enough():
    assert [sr.fewest_attackers(0.8, defenders) for defenders in (1, 7, 9)] == [3, 11, 13]
    for options in {"defense_dice": [3, 2]}, {"reserve": 40}, {"stop_at": 9, "faces": 8}:
        fewest = sr.fewest_attackers(0.9, iter([30, 4]), **options)
        wins = [sr.odds(attackers, [30, 4], **options).win for attackers in (fewest - 1, fewest)]
        assert wins[0] < 0.9 <= wins[1]


@pytest.mark.parametrize("chance", [0, 1, 80, math.nan, "0.5", None])
def test_a_wanted_chance_must_be_a_chance(chance):
    with pytest.raises(sr.InputError, match="chance: must be"):
        sr.fewest_attackers(chance, 5)


def test_a_chance_out_of_reach_is_refused():
    with pytest.raises(sr.InputError, match="more than 100,000"):
        sr.fewest_attackers(0.5, 100_000, defense_dice=3)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *[("attackers", bad) for bad in (0, -1, 100_001, 2.0, True, "3", None)],
        *[("defenders", bad) for bad in (0, [], [3, 0], "12", {1, 2}, [[1]], [60_000] * 2, 2.5)],
        ("defenders", range(1, 10**12)),
        pytest.param("defenders", 10**5000, id="endless"),
        *[("defense_dice", bad) for bad in (0, 5, 2.0, [2, 3], [])],
        *[("faces", bad) for bad in (1, 21, 6.0)],
        ("stop_at", 0),
        ("reserve", 11),
    ],
)
def test_a_bad_argument_is_named(field, value):
    with pytest.raises(sr.InputError, match=f"^{field}: "):
        sr.odds(**{"attackers": 10, "defenders": 10, field: value})


def test_numpy_numbers_are_accepted_and_results_pickle():
    result = sr.odds(np.int64(9), np.array([2, 3]), defense_dice=np.int8(2))
    assert pickle.loads(pickle.dumps(result)) == sr.odds(9, [2, 3])


@pytest.mark.parametrize("battle", [(1, 1), (10, 10), (900, 1000), (60, [9, 30, 9]), (2, 500)])
def test_a_histogram_is_short_and_holds_nearly_all_the_chance(battle):
    result = sr.odds(*battle)
    bars = histogram(result.endings)
    assert len(bars) <= 24
    assert sum(bar.chance for bar in bars) == pytest.approx(1, abs=1e-3)
    assert sum(bar.chance for bar in bars if bar.won) == pytest.approx(result.win, abs=1e-3)


def test_the_odds_command_does_not_load_numpy():
    command = [sys.executable, "-X", "importtime", "-m", "searchrisk", "odds", "10", "10"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "56.8%" in run.stdout
    assert "numpy" not in run.stderr
