import random

import pytest

from searchrisk.arena.statistics import Sprt, ratings, wilson_interval


def chance_at(elo, seats):
    strength = 10 ** (elo / 400)
    return strength / (strength + seats - 1)


def test_the_interval_ends_where_the_result_is_196_standard_errors_away():
    for rate in wilson_interval(81, 263):
        assert abs(81 / 263 - rate) / (rate * (1 - rate) / 263) ** 0.5 == pytest.approx(1.96, 1e-4)
    assert wilson_interval(0, 20)[0] == 0
    assert wilson_interval(20, 20)[1] == 1


def test_ten_times_the_wins_is_400_elo_and_an_unbeaten_bot_stays_finite():
    (first, _), (second, _) = ratings([100_000, 10_000])
    assert (first, second) == pytest.approx((200, -200), abs=0.1)
    assert 0 < ratings([10, 0])[0][0] < 1000


def test_rating_intervals_hold_the_truth_19_times_in_20():
    chance, truth = random.Random(1), [120, 0, -20, -100]
    covered = 0
    for _ in range(500):
        winners = chance.choices(range(4), [10 ** (elo / 400) for elo in truth], k=200)
        rated = ratings([winners.count(seat) for seat in range(4)])
        covered += sum(low < elo < high for elo, (_, (low, high)) in zip(truth, rated, strict=True))
    assert covered / 2000 == pytest.approx(0.95, abs=0.02)


@pytest.mark.parametrize("seats", [2, 6])
@pytest.mark.parametrize(("elo", "wrong"), [(0, "accepted"), (60, "rejected")])
def test_sprt_errs_about_once_in_twenty(seats, elo, wrong):
    chance, verdicts = random.Random(2), []
    for _ in range(400):
        test = Sprt(seats, 0, 60)
        while test.verdict == "undecided":
            test.add(sum(chance.random() < chance_at(elo, seats) for _ in range(seats)) / seats)
        verdicts.append(test.verdict)
    assert 0.005 < verdicts.count(wrong) / 400 < 0.07
