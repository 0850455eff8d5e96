import numpy as np
import pytest

import searchrisk as sr
from tests.boards import attack, classic, conquer, row

END_ATTACK, END_TURN = {"type": "end_attack"}, {"type": "end_turn"}


def place(territory, armies):
    return {"type": "place", "territory": territory, "armies": armies}


def trade(*cards):
    return {"type": "trade", "cards": list(cards)}


def fortify(source, target, armies):
    return {"type": "fortify", "from": source, "to": target, "armies": armies}


def occupy(armies):
    return {"type": "occupy", "armies": armies}


def types(position):
    return {move["type"] for move in position.legal_moves()}


def armies(position):
    return [holding["armies"] for holding in position.territories.values()]


def test_income_is_a_third_of_the_territories_plus_continents():
    assert classic("b1", {"Siam": "r1"}).to_place == 3
    assert classic("b1", {"Asia": "r1", "Australia": "r1"}).to_place == 16 // 3 + 7 + 2


def test_placing_the_last_army_starts_the_attack_phase():
    position = row("r1 b1").apply(place("A", 2))
    assert (position.phase, position.to_place) == ("place", 1)
    assert position.apply(place("A", 1)).phase == "attack"


def test_a_territory_never_holds_more_than_the_limit():
    assert armies(row("r999999 b1").apply(place("A", 3))) == [1_000_000, 1]


@pytest.mark.parametrize(("survivors", "least"), [(2, 1), (3, 2), (4, 3), (9, 3)])
def test_a_conquest_moves_in_as_many_armies_as_dice(survivors, least):
    position = conquer(row("r9 b2 b1", phase="attack"), "A", "B", survivors)
    assert position.legal_moves() == [occupy(count) for count in range(least, survivors)]


def test_stop_at_one_below_the_stack_is_a_single_roll():
    outcomes = row("r10 b10", phase="attack").outcomes(attack("A", "B", stop_at=9))
    assert {tuple(armies(after)): round(chance * 7776) for chance, after in outcomes} == {
        (10, 8): 2890,
        (9, 9): 2611,
        (8, 10): 2275,
    }


def test_dice_agree_with_the_outcomes():
    position, rng = row("r11 b10 b1", phase="attack"), np.random.default_rng(1)
    wins = sum(position.apply(attack("A", "B"), rng).phase == "occupy" for _ in range(4000))
    assert wins / 4000 == pytest.approx(0.5676, abs=0.025)


def test_borders_are_directed():
    data = row("r5 b5", phase="attack").to_dict()
    data["map"]["borders"] = {"A": [], "B": ["A"]}
    assert sr.Position.from_dict(data).legal_moves() == [END_ATTACK]


def test_only_a_turn_with_a_conquest_earns_a_card():
    quiet, busy = (row("r5 b5", phase="fortify", conquered=flag) for flag in (False, True))
    assert quiet.apply(END_TURN).to_dict()["cards"]["red"] == []
    assert busy.apply(END_TURN).to_dict()["cards"]["red"][0] != "unknown"
    assert busy.outcomes(END_TURN)[0][1].to_dict()["cards"]["red"] == 1


@pytest.mark.parametrize(("traded", "worth"), list(enumerate([4, 6, 8, 10, 12, 15, 20, 25])))
def test_progressive_sets_grow(traded, worth):
    position = row("r1 b1", cards={"red": ["cavalry"] * 3}, sets_traded=traded)
    assert position.apply(position.legal_moves()[0]).to_place == 3 + worth


@pytest.mark.parametrize(
    ("rule", "hand", "worth"),
    [
        ("fixed", "infantry infantry infantry", 4),
        ("fixed", "cavalry cavalry wild", 6),
        ("fixed", "artillery artillery artillery", 8),
        ("fixed", "infantry cavalry artillery", 10),
        ("fixed", "wild wild infantry", 10),
        ("fixed", "infantry infantry cavalry", None),
        ("risiko", "artillery artillery artillery", 4),
        ("risiko", "infantry infantry infantry", 6),
        ("risiko", "cavalry cavalry cavalry", 8),
        ("risiko", "infantry cavalry artillery", 10),
        ("risiko", "wild cavalry cavalry", 12),
        ("risiko", "wild cavalry infantry", None),
        ("risiko", "wild wild infantry", None),
        ([7, 5], "wild cavalry infantry", 5),
        ("none", "wild cavalry infantry", None),
    ],
)
def test_sets_pay_by_the_card_rule(rule, hand, worth):
    position = row("r1 b1", cards={"red": hand.split()}, rules={"cards": rule}, sets_traded=4)
    if worth is None:
        assert types(position) == {"place"}
    else:
        assert position.apply(trade(*hand.split())).to_place == 3 + worth


@pytest.mark.parametrize(("preset", "expected"), [("classic", [3, 1, 1]), ("risiko", [3, 3, 1])])
def test_owned_cards_add_armies(preset, expected):
    hand = ["cavalry:A", "cavalry:B", "cavalry:C"]
    assert (
        armies(row("r1 r1 b1", cards={"red": hand}, rules=preset).apply(trade(*hand))) == expected
    )


def test_five_cards_force_a_trade_except_in_risiko_or_when_unknown():
    hand = {"red": ["cavalry"] * 5}
    assert row("r1 b1", cards=hand).legal_moves() == [trade(*["cavalry"] * 3)]
    assert types(row("r1 r1 r1 b1", cards=hand, rules="risiko")) == {"trade", "place"}
    assert types(row("r1 b1", cards={"red": 5})) == {"place"}


def test_apply_draws_unknown_cards_when_a_trade_is_due():
    position = row("r1 b1", phase="fortify", cards={"blue": 5})
    assert types(position.apply(END_TURN)) == {"trade"}
    assert types(position.outcomes(END_TURN)[0][1]) == {"place"}


@pytest.mark.parametrize(("own", "taken", "sets"), [(2, 3, 0), (2, 4, 1), (4, 3, 1), (4, 4, 2)])
def test_a_kill_forces_trades_down_to_four_cards(own, taken, sets):
    position = row("r9 b1 g1", phase="attack", cards={"red": own, "blue": taken})
    position = conquer(position, "A", "B").apply(occupy(3))
    for _ in range(sets):
        assert types(position) == {"trade"}
        position = position.apply(position.legal_moves()[0])
    if sets:
        assert types(position) == {"place"}
        position = position.apply(place("B", position.to_place))
    assert position.phase == "attack"


def test_a_victims_cards_may_still_be_listed_during_the_occupation():
    position = row(
        "r9 r0 g1",
        players=["red", "blue", "green"],
        phase="occupy",
        occupy={"from": "A", "to": "B", "min": 3},
        cards={"red": 2, "blue": 4},
    )
    assert position.apply(occupy(3)).phase == "place"


@pytest.mark.parametrize(
    ("rule", "targets", "goes_on"),
    [
        ("adjacent", "B", False),
        ("connected", "BC", False),
        ("unlimited", "BC", True),
        ("one_step", "B", True),
    ],
)
def test_fortify_rules(rule, targets, goes_on):
    position = row("r3 r1 r1 b1 r1", phase="fortify", rules={"fortify": rule})
    moves = [fortify("A", target, count) for target in targets for count in (1, 2)]
    assert position.legal_moves() == [*moves, END_TURN]
    assert (position.apply(moves[0]).to_move == "red") == goes_on


def test_one_step_lets_each_army_move_once():
    position = row("r9 r3 r1 b1", phase="fortify", rules={"fortify": "one_step"})
    position = position.apply(fortify("A", "B", 8))
    assert position.to_dict()["moved"] == {"B": 8}
    assert max(move.get("armies", 0) for move in position.legal_moves()) == 3
    assert "moved" not in position.apply(END_TURN).to_dict()


def test_the_draft_runs_from_claims_to_the_first_turn():
    position = sr.Position.new(3, rules={"setup_batch": 4}, start="claim", seed=1)
    phases = []
    while position.phase != "place":
        phases.append((position.phase, position.to_move))
        position = position.apply(position.legal_moves()[-1])
    assert phases[:4] == [("claim", name) for name in ("red", "blue", "green", "red")]
    assert phases[42:44] == [("setup", "red"), ("setup", "blue")]
    assert (position.to_move, sum(armies(position))) == ("red", 3 * 35)


def test_the_last_conquest_wins_at_once():
    position = conquer(row("r5 b1", phase="attack"), "A", "B")
    assert (position.phase, position.winner, position.legal_moves()) == ("over", "red", [])


@pytest.mark.parametrize(
    ("goal", "winner"),
    [({"territories": 7}, "red"), ({"territories": 8}, None), ({"share": 0.7}, "red")],
)
def test_territory_goals(goal, winner):
    position = row("r1 r1 r1 r1 r1 r5 b1 b1 b1 b1", phase="attack", rules={"goal": goal})
    assert conquer(position, "F", "G").winner == winner


def test_a_game_past_the_round_limit_is_unfinished_and_ranked():
    position = row("r9 b1 b1 g10", phase="fortify", to_move="green", round=300).apply(END_TURN)
    assert (position.phase, position.winner) == ("over", None)
    assert position.ranking == ["blue", "green", "red"]


def test_a_neutral_is_dealt_a_share_never_moves_and_need_not_be_beaten():
    dealt = sr.Position.new(rules="neutral", seed=1)
    for name in ("red", "blue", "neutral"):
        held = [cell["armies"] for cell in dealt.territories.values() if cell["owner"] == name]
        assert (len(held), sum(held)) == (14, 40)
    position = row("r5 b1 n9", phase="fortify", to_move="blue", neutral=["neutral"])
    position = position.apply(END_TURN).apply(place("A", 3))
    assert conquer(position, "A", "B").winner == "red"


def test_a_blizzard_is_impassable_and_its_continent_still_pays():
    assert row("r5 - b1", phase="attack", blizzards=["B"]).legal_moves() == [END_ATTACK]
    data = classic("b1", {"Australia": "r1"}).to_dict()
    del data["territories"]["Indonesia"], data["to_place"]
    assert sr.Position.from_dict(data | {"blizzards": ["Indonesia"]}).to_place == 5


def test_capitals_are_chosen_after_setup():
    position = sr.Position.new(2, rules="capitals", start="setup", seed=1)
    for phase in ("setup", "setup", "capital", "capital"):
        assert position.phase == phase
        position = position.apply(position.legal_moves()[-1])
    assert (position.phase, len(position.to_dict()["capitals"])) == ("place", 2)


def test_the_capitals_own_cards_are_never_drawn():
    capitals, rng = {"red": "A", "blue": "C"}, np.random.default_rng(1)
    fields = {"rules": "capitals", "capitals": capitals, "phase": "fortify", "conquered": True}
    position = row("r1 r1 b1 b1", **fields)
    drawn = {position.play(END_TURN, rng)[1]["card"] for _ in range(100)}
    assert drawn == {"cavalry:B", "infantry:D", "wild"}


def test_holding_every_capital_wins_and_a_capital_may_roll_three_dice():
    position = row(
        "r11 b10 b1",
        phase="attack",
        rules={"goal": "capitals", "capital_defense_dice": 3},
        capitals={"red": "A", "blue": "B"},
    )
    wins = [chance for chance, after in position.outcomes(attack("A", "B")) if after.winner]
    assert sum(wins) == pytest.approx(0.19024758299215)


@pytest.mark.parametrize(
    ("mission", "done"),
    [
        ({"continents": ["Asia", "Africa"]}, True),
        ({"continents": ["Asia", "South America"]}, False),
        ({"territories": 18}, True),
        ({"territories": 19}, False),
        ({"destroy": "green"}, True),
        ({"destroy": "blue"}, False),
        ({"destroy": "red"}, False),
    ],
)
def test_missions(mission, done):
    position = classic(
        "b1",
        {"Asia": "r2", "Africa": "r2", "Mongolia": "r9", "Japan": "g1"},
        ["red", "blue", "green"],
        phase="attack",
        rules="missions",
        missions={"red": mission},
    )
    assert (conquer(position, "Mongolia", "Japan").winner == "red") == done


def test_a_mission_that_counts_armies_is_done_by_occupying():
    missions = {"red": {"territories": 3, "armies": 2}}
    position = row("r2 r6 b1 b1", phase="attack", rules="missions", missions=missions)
    position = conquer(position, "B", "C")
    assert [position.apply(occupy(count)).winner for count in (4, 5)] == ["red", None]


def test_a_mission_whose_target_is_gone_asks_for_territories():
    fields = {"players": ["red", "blue", "green"], "rules": "missions", "phase": "attack"}
    position = row("r1 r1 r5 b1 b1 b1 b1", missions={"red": {"destroy": "green"}}, **fields)
    assert conquer(position, "C", "D").winner == "red"
