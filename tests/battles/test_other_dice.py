import math
import random
from collections import Counter, defaultdict
from itertools import product

import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk._core.battle.endings import can_end, list_endings
from searchrisk._core.battle.fights import sample_fights
from searchrisk._core.battle.forecast import forecast_losses, forecast_win, list_buckets
from searchrisk.battles.dice import Dice
from searchrisk.cli import main
from tests.plain_battles import endings_with

PLAYED = [
    Dice(balanced=True),
    Dice(defense_dice=3, balanced=True),
    Dice(defense_dice=1),
    Dice(4, 4),
    Dice(2, 4, defense_bonus=(1,)),
    Dice(attack_faces=(8,), ties="attacker"),
]


def random_dice(rng):
    """Some are so lopsided that a side cannot win a roll."""

    def some(least, most):
        return tuple(rng.randint(least, most) for _ in range(rng.choice([0, 0, 1, 2, 4])))

    counts = rng.randint(1, 4), rng.randint(1, 4), rng.randint(2, 6)
    more = some(2, 7), some(2, 7), some(-2, 3), some(-2, 3), rng.choice(["defender", "attacker"])
    return Dice(*counts, *more, rng.random() < 0.3)


@pytest.mark.parametrize(
    ("battle", "dice", "win"),
    [
        ((10, 10), {"defense_dice": 1}, 0.8888952186054047),
        ((10, 10), {"defense_dice": 4}, 0.053147791061270745),
        ((10, 10), {"defense_bonus": [1]}, 0.2667770128656034),
        ((10, 10), {"defense_bonus": [1, 1]}, 0.09451303247121848),
        ((10, 10), {"defense_bonus": [-1]}, 0.8750970035108776),
        ((10, 10), {"attack_bonus": [1]}, 0.8750970035108776),
        ((10, 10), {"attack_faces": [8, 6, 6]}, 0.8051834232590934),
        ((300, 800), {"ties": "attacker"}, 0.8897332621740288),
        ((10, 10), {"balanced": True}, 0.6093773695703542),
        ((49, 50), {"balanced": True}, 0.8214696433858729),
        ((20, 15), {"balanced": True}, 1),
    ],
)
def test_known_chances_hold_in_odds_and_tables(battle, dice, win):
    assert sr.odds(*battle, **dice).win == pytest.approx(win, abs=1e-12)
    assert sr.win_table(max(battle), **dice)[battle] == pytest.approx(win, abs=1e-12)


def test_balanced_blitz_gives_the_figures_that_its_maker_published():
    endings = sr.odds(30, 15, capital_defense_dice=3, balanced=True).endings
    chances = {end[:3]: end.chance for end in endings}
    assert chances[1, 18, 0] == pytest.approx(0.0100282888709122, abs=1e-12)
    assert sr.fewest_attackers(0.8, 50, balanced=True) == 49


def plain_chain(dice, attackers, chain, stop_at):
    stacks, ended = {attackers + 1: 1.0}, defaultdict(float)
    for taken, defenders in enumerate(chain):
        arriving, stacks, ahead = stacks, defaultdict(float), sum(chain[taken + 1 :])
        for stack, reach in arriving.items():
            stops = taken and stack <= stop_at
            ends = (
                {(stack, defenders): 1} if stops else endings_with(dice, stack, defenders, stop_at)
            )
            for (left, standing), chance in ends.items():
                if standing or not ahead:
                    ended[left - 1 + taken, standing + ahead] += reach * chance
                else:
                    stacks[left - 1] += reach * chance
    return ended


@pytest.mark.parametrize("seed", range(60))
def test_random_dice_agree_with_a_plain_recurrence(seed):
    rng = random.Random(seed)
    dice = random_dice(rng)
    for _ in range(4):
        attackers, stop_at = rng.randint(1, 16), rng.choice([1, 1, rng.randint(2, 9)])
        chain = [rng.randint(1, 7) for _ in range(rng.randint(1, 3))]
        endings = sr.odds(attackers, chain, stop_at=stop_at, **dice._asdict()).endings
        found, plain = (
            {end[1:3]: end.chance for end in endings},
            plain_chain(dice, attackers, chain, stop_at),
        )
        assert max(abs(found.get(end, 0) - plain[end]) for end in {*found, *plain}) < 1e-12
    table = sr.win_table(420, **dice._asdict())
    for battle in (3, 2), (400, 260), (270, 420), (420, 30):
        assert sr.odds(*battle, **dice._asdict()).win == pytest.approx(table[battle], abs=1e-11)


@pytest.mark.parametrize("dice", PLAYED)
def test_random_fights_follow_the_exact_chances(dice):
    fights = 4000
    for battle in (8, 5, 1), (9, 5, 4):
        seen, expected = (
            Counter(sample_fights(dice.model(), *battle, fights, 7)),
            endings_with(dice, *battle),
        )
        assert seen.keys() <= expected.keys()
        for left, chance in expected.items():
            assert abs(seen[left] - fights * chance) < 1 + 4.5 * math.sqrt(fights * chance)


@pytest.mark.parametrize("dice", PLAYED[2:])
def test_an_ending_is_possible_just_when_it_has_a_chance(dice):
    model = dice.model()
    for battle in (44, 41, 1), (50, 38, 9), (6, 3, 5):
        lefts = product(range(battle[0] + 2), range(battle[1] + 2))
        possible = {left for left in lefts if can_end(model, *battle, *left)}
        assert possible == {end[:2] for end in list_endings(model, *battle)}


@pytest.mark.parametrize("dice", PLAYED)
def test_forecasts_are_exact_when_small_and_close_when_large(dice):
    model = dice.model()
    for attackers, defenders in product([1, 2, 5, 12, 40, 63, 64, 90, 130, 300, 800], repeat=2):
        exact = sr.odds(attackers, defenders, **dice._asdict())
        is_tabled = max(attackers, defenders) < 64
        error = 1e-6 if is_tabled else 0.03
        assert forecast_win(model, attackers, defenders) == pytest.approx(exact.win, abs=error)
        for most in (1, 1), (3, 2), (8, 4):
            buckets = list_buckets(model, attackers + 1, defenders, *most)
            assert sum(chance for *_, chance, _ in buckets) == pytest.approx(1, abs=1e-4)
            for stack, left, chance, _ in buckets:
                assert chance > 0
                assert (stack == 1 <= left <= defenders) or (0 == left < stack - 1 <= attackers)
            kept = sum(p * (stack - 1 + surplus) for stack, left, p, surplus in buckets if not left)
            error = 0.01 if is_tabled else 0.02 * attackers + 0.5
            assert kept == pytest.approx(attackers - exact.attacker_losses, abs=error)
    cost = sr.odds(2000, 7, **dice._asdict()).attacker_losses
    assert forecast_losses(model, 7) == pytest.approx(cost, rel=1e-4)


def test_the_command_has_a_flag_for_each_option():
    flags = "--attack-dice 4 --attack-faces 8,8 --defense-bonus -1,3 --ties attacker --balanced"
    output = CliRunner().invoke(main, ["odds", "9", "22", *flags.split()]).output
    dice = Dice(4, attack_faces=(8, 8), defense_bonus=(-1, 3), ties="attacker", balanced=True)
    assert f"{sr.odds(9, 22, **dice._asdict()).win:.1%} to win" in output
    assert "the defender's dice get -1, then +3." in output


@pytest.mark.parametrize(
    "bad",
    [
        {"attack_dice": 5},
        {"attack_faces": 8},
        {"defense_faces": [6, 1]},
        {"attack_bonus": [1] * 5},
        {"defense_bonus": "1"},
        {"ties": "nobody"},
        {"balanced": "no"},
        {"capital_defense_dice": 0},
    ],
)
def test_bad_dice_are_refused_by_name(bad):
    with pytest.raises(sr.InputError, match=next(iter(bad))):
        sr.odds(5, 5, **bad)
