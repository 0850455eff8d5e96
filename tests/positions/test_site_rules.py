"""The rules that online sites add: fortifies, kill_bonus, sets_rise and through_teammates."""

import pytest

import searchrisk as sr
from tests.boards import conquer, row

END_TURN = {"type": "end_turn"}
SET = ["cavalry"] * 3
TRADE = {"type": "trade", "cards": SET}


def fortify(source, target, armies=1):
    return {"type": "fortify", "from": source, "to": target, "armies": armies}


def move_types(position):
    return {move["type"] for move in position.legal_moves()}


def after_kill(cards=(), **rules):
    position = row("r5 b1 g1", phase="attack", cards={"blue": list(cards)}, rules=rules)
    return conquer(position, "A", "B").apply({"type": "occupy", "armies": 3})


def test_the_last_of_several_fortifies_ends_the_turn():
    position = row("r5 r1 r1 b2 b1", phase="fortify", conquered=True, rules={"fortifies": 3})
    twice = position.apply(fortify("A", "B", 4)).apply(fortify("B", "C", 4))
    assert (twice.to_move, twice.territories["C"]["armies"]) == ("red", 5)
    for last in END_TURN, fortify("C", "B"):
        after = twice.apply(last)
        assert (after.to_move, len(after.cards["red"]), after.game.fortified) == ("blue", 1, 0)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"rules": {"fortifies": 2, "fortify": "unlimited"}}, "fortifies: it has no effect"),
        ({"rules": {"fortifies": 2}, "fortified": 2, "phase": "fortify"}, "fortified: the turn"),
        ({"sets_traded": {"red": 10**6, "blue": 1}}, "sets_traded"),
    ],
)
def test_impossible_counts_are_refused(fields, message):
    with pytest.raises(sr.InputError, match=message):
        row("r2 b1", **fields)


def test_a_kill_pays_its_bonus_after_the_occupation():
    position = after_kill(kill_bonus=7)
    assert (position.phase, position.to_place) == ("place", 7)
    assert position.apply({"type": "place", "territory": "B", "armies": 7}).phase == "attack"
    assert after_kill().phase == "attack"


def test_a_neutral_pays_no_kill_bonus():
    position = row("r5 n1 b1", phase="attack", neutral=["neutral"], rules={"kill_bonus": 7})
    assert conquer(position, "A", "B").apply({"type": "occupy", "armies": 3}).phase == "attack"


def test_the_kill_bonus_brings_no_trade_of_its_own():
    assert move_types(after_kill(["cavalry"] * 5, kill_bonus=7)) == {"place"}
    assert move_types(after_kill(["cavalry"] * 8, kill_bonus=7, forced_trades=False)) == {"place"}
    position = after_kill(["cavalry"] * 8, kill_bonus=7)
    for _ in range(2):
        assert move_types(position) == {"trade"}
        position = position.apply(TRADE)
    assert position.to_place == 7 + 4 + 6


@pytest.mark.parametrize(("rise", "paid"), [("together", [12, 15]), ("apart", [6, 8])])
def test_sets_rise_together_or_apart(rise, paid):
    fields = {"cards": {"red": SET * 2}, "sets_traded": {"red": 1, "blue": 3}, "to_place": 0}
    once = row("r1 b1", rules={"sets_rise": rise}, **fields).apply(TRADE)
    assert [once.to_place, once.apply(TRADE).to_place - once.to_place] == paid
    assert once.sets_traded == 5


@pytest.mark.parametrize(("through", "reached"), [(True, {"B", "C"}), (False, {"B"})])
def test_a_fortify_may_end_on_a_teammate_without_passing_through(through, reached):
    rules = {"fortify": "connected", "through_teammates": through}
    position = row("r2 g1 r1 b1", phase="fortify", teams=[["red", "green"]], rules=rules)
    assert {move["to"] for move in position.legal_moves() if "to" in move} == reached


def test_a_position_keeps_what_these_rules_count():
    rules = {"fortifies": 2, "kill_bonus": 7, "sets_rise": "apart"}
    start = row("r5 b1 g1", cards={"red": SET}, sets_traded=2, to_place=0, rules=rules)
    position = start.apply(TRADE).apply({"type": "place", "territory": "A", "armies": 8})
    position = conquer(position, "A", "B")
    assert position.to_dict()["sets_traded"] == {"red": 3, "blue": 2, "green": 2}
    for move in (
        {"type": "occupy", "armies": 3},
        {"type": "place", "territory": "A", "armies": 7},
        {"type": "end_attack"},
        fortify("A", "B"),
        fortify("A", "B"),
    ):
        copy = sr.Position.from_dict(position.to_dict())
        assert copy == position
        position = copy.apply(move)
    assert position.to_move == "green"
