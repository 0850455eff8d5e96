"""The options beyond the presets, and what a position tells by name."""

import pickle

import msgspec
import pytest

import searchrisk as sr
from searchrisk.maps.graph import pieces
from searchrisk.rules import OPTIONS, load_rules
from tests.boards import classic, conquer, row

END_TURN = {"type": "end_turn"}
SECRETS = {
    "rules": "missions",
    "cards": {"red": ["wild"], "blue": ["cavalry"], "green": ["infantry"]},
    "missions": {name: {"territories": 4} for name in ("red", "blue", "green")},
}


def test_the_list_of_options_tells_what_the_rules_take():
    assert ["preset", *OPTIONS] == list(sr.Rules.__struct_fields__)
    base = {"cards": "fixed", "goal": "missions"}
    for name, option in OPTIONS.items():
        assert option.default == getattr(sr.Rules(), name)
        values = [*option.values, *option.examples]
        if option.kind == "number":
            values = [option.least, option.most]
            for beyond in option.least - 1, option.most + 1:
                with pytest.raises(sr.InputError, match=name):
                    load_rules({name: beyond})
        elif option.kind == "list":
            values = [[option.least], [option.most] * 2]
        elif option.kind == "table":
            values = [dict.fromkeys(msgspec.to_builtins(option.default), option.most)]
        for value in values:
            rules = load_rules(base | {"fog": name == "show_totals"} | {name: value})
            assert msgspec.json.encode(getattr(rules, name)) == msgspec.json.encode(value)
            assert load_rules(rules.to_json()) == rules


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"set_values": {"mixed": 12}}, "set_values: it has no effect unless `cards` is fixed"),
        ({"mission_deck": 14}, "mission_deck: it has no effect"),
        ({"lost_target": "wins"}, "lost_target: it has no effect"),
        ({"goal": {"capitals": 3}}, "3 of the others' capitals, but they have 2"),
        ({"goal": {"capitals": 1, "share": 0.5}}, "give one of"),
    ],
)
def test_an_impossible_combination_is_refused_with_its_cause(rules, message):
    with pytest.raises(sr.InputError, match=message):
        sr.Position.new(3, rules=rules)


@pytest.mark.parametrize("count", [20, 33, 40])
def test_blizzards_are_dealt_whenever_they_fit(count):
    for seed in range(60):
        position = sr.Position.new(2, rules={"blizzards": count}, seed=seed)
        assert len(position.territories) == 42 - count
        assert len(pieces(position.map.borders, set(range(42)) - {*position.lineup.blizzards})) == 1


def test_a_revealed_player_keeps_cards_and_mission_in_every_view():
    position = row("r3 b1 g1 g1", phase="fortify", revealed=["Blue"], **SECRETS)
    seen = position.apply(END_TURN).seen_by("red")
    assert seen.to_dict()["revealed"] == ["blue"]
    assert seen.cards == {"red": ["wild"], "blue": ["cavalry"], "green": ["unknown"]}
    assert list(seen.missions) == ["red", "blue"]
    for seed in range(20):
        guessed = seen.game.with_guessed_secrets(0, seed)
        assert (guessed.missions[1], guessed.hand(1)) == (seen.game.missions[1], seen.game.hand(1))
    hidden = row("r3 b1 g1 g1", phase="fortify", **SECRETS)
    assert pickle.loads(pickle.dumps(position)) == position != hidden
    assert "revealed" not in hidden.to_dict()


def test_a_position_tells_its_parts_by_name():
    fields = {"capitals": {"red": "A", "blue": "C"}, "sets_traded": 2, "neutral": ["neutral"]}
    position = row("r5 b1 b1 n1", phase="attack", cards={"red": ["horse:b"], "blue": 2}, **fields)
    assert position.cards == {"red": ["cavalry:B"], "blue": ["unknown"] * 2, "neutral": []}
    assert (position.capitals, position.sets_traded) == (fields["capitals"], 2)
    assert (position.missions, position.occupy) == ({}, None)
    assert conquer(position, "A", "B").occupy == {"from": "A", "to": "B", "min": 3}
    assert (position.income("Red"), position.income("neutral")) == (3, 0)
    assert position.neighbours("b") == ["A", "C"]
    assert row("r1 b1 -", blizzards=["C"]).neighbours("B") == ["A"]


@pytest.mark.parametrize(("held", "least", "income"), [(5, 0, 1), (2, 0, 0), (5, 7, 7), (9, 2, 3)])
def test_income_has_the_floor_that_the_rules_give(held, least, income):
    assert row("r1 " * held + "b1", rules={"least_income": least}).to_place == income


def test_a_player_with_no_income_goes_straight_to_attack():
    position = row("r30 b1", rules={"least_income": 0})
    assert [move["type"] for move in position.legal_moves()] == ["attack", "end_attack"]
    assert sr.best_move(position, nodes=100).move["type"] == "attack"


def test_risiko_is_played_for_objectives_with_no_floor_on_income():
    start = sr.Position.new(4, rules="risiko", seed=1, start="setup")
    assert (len(start.missions), start.to_place) == (4, 3)
    assert row("r1 r1 r1 r1 r1 b1", rules="risiko").to_place == 1
    assert sr.Record.from_text(sr.Record(start).to_bytes().decode()).start == start


def test_each_capital_held_pays():
    capitals = {"red": "A", "blue": "B", "green": "D"}
    position = row(
        "r1 r1 b1 g1", rules={"goal": "capitals", "capital_income": 2}, capitals=capitals
    )
    assert [position.to_place, position.income("blue"), position.income("green")] == [7, 3, 5]


@pytest.mark.parametrize(
    ("hand", "worth"),
    [
        ("infantry infantry wild", 5),
        ("cavalry cavalry cavalry", 6),
        ("infantry artillery wild", 7),
        ("wild wild artillery", 20),
        ("wild wild infantry", 7),
    ],
)
def test_sets_pay_the_values_given(hand, worth):
    rules = {"cards": "fixed", "set_values": {"infantry": 5, "artillery": 20, "mixed": 7}}
    position = row("r1 b1", rules=rules, cards={"red": hand.split()})
    assert position.apply(position.legal_moves()[0]).to_place == 3 + worth


@pytest.mark.parametrize(("rank_by", "first"), [("territories", "red"), ("armies", "blue")])
def test_an_unfinished_game_is_ranked_as_the_rules_say(rank_by, first):
    rules = {"rank_by": rank_by, "round_limit": 1}
    end = row("r1 r1 b9", rules=rules, to_move="blue", phase="fortify").apply(END_TURN)
    assert (end.phase, end.ranking[0]) == ("over", first)


@pytest.mark.parametrize(
    ("own", "needed", "winner"), [("A", 1, "red"), ("A", 2, None), ("D", 1, None)]
)
def test_the_short_capitals_game_needs_ones_own_and_so_many_more(own, needed, winner):
    capitals = {"red": own, "blue": "B", "green": "C"}
    rules = {"goal": {"capitals": needed}}
    position = row("r5 b1 g1 b1", rules=rules, capitals=capitals, phase="attack")
    assert conquer(position, "A", "B").winner == winner
    assert len(sr.Position.new(3, rules=rules).capitals) == 3


@pytest.mark.parametrize(("third", "winner"), [("any", "red"), ("Africa", "red"), ("Asia", None)])
def test_a_mission_may_ask_for_a_third_continent(third, winner):
    mission = {"red": {"continents": ["Europe", "Australia", third]}}
    held = {"Europe": "r1", "Australia": "r1", "Africa": "r9", "Congo": "b1"}
    position = classic("b1", held, rules="missions", missions=mission, phase="attack")
    assert position.missions == mission
    assert conquer(position, "Egypt", "Middle East").winner is None
    assert conquer(position, "East Africa", "Congo").winner == winner
    if winner:
        assert sr.best_move(position, nodes=300).move["to"] == "Congo"


@pytest.mark.parametrize(("deck", "cards"), [(12, 12), (14, 14)])
def test_a_deal_hands_out_the_whole_deck_of_missions(deck, cards):
    rules = {"preset": "missions", "mission_deck": deck}
    deals = (sr.Position.new(6, rules=rules, seed=seed) for seed in range(30))
    dealt = {repr(mission) for deal in deals for mission in deal.missions.values()}
    assert len(dealt) == cards
    assert (repr({"continents": ["Europe", "South America", "any"]}) in dealt) == (deck == 14)


@pytest.mark.parametrize(("reading", "winner"), [("territories", None), ("wins", "green")])
def test_a_target_that_another_destroys_has_either_reading(reading, winner):
    rules = {"preset": "missions", "lost_target": reading}
    position = row(
        "r5 b1 g1 g1", rules=rules, missions={"green": {"destroy": "blue"}}, phase="attack"
    )
    assert conquer(position, "A", "B").winner == winner
