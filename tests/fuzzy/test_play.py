import numpy as np
import pytest

import searchrisk as sr
from searchrisk._core.players.playout import Playout, Seats
from searchrisk.fuzzy import PERSONALITIES, load_personality, parse_personality
from searchrisk.fuzzy.rulebase import DECISION_INPUTS
from searchrisk.maps.synthetic import random_map
from tests.boards import classic, random_start, random_walk, row

THREE = ("red", "blue", "green")


def varied(seed):
    return load_personality(PERSONALITIES[seed % len(PERSONALITIES)]).vary(seed)


def choice(name, position):
    return position.write_move(load_personality(name).policy().move(position.game, 0))


def play_out(position, personalities, seed=0):
    seats = Seats(personalities[n % len(personalities)].policy() for n in range(8))
    seats = Seats(seats.policies[: len(position.players)])
    playout = Playout(position.game, seats, seed)
    assert playout.run() is None, "an illegal move"
    return playout


def after_turn(name, position, seed=0):
    seats = Seats([load_personality(name).policy()] * len(position.players))
    return sr.Position(position.lineup, seats.after_turn(position.game, seed))


def owners(position):
    return {held["owner"] for held in position.territories.values()}


def test_every_move_is_legal_under_any_rules():
    for seed in range(120):
        play_out(random_start(seed), [varied(seed + n) for n in range(3)], seed)


@pytest.mark.parametrize("verdict", ["-1e6", "0", "1", "1e6 + 1e6 round"])
def test_absurd_rules_still_play_legally(verdict):
    text = "".join(f"SET {d} odd = {verdict}\nALWAYS {d} IS odd\n" for d in DECISION_INPUTS)
    for seed in range(15):
        play_out(random_start(seed), [parse_personality(text), varied(seed)], seed)


def test_a_choice_depends_on_neither_earlier_ones_nor_the_secrets_of_others():
    for seed in range(12):
        personality = varied(seed)
        veteran = personality.policy()
        for position, _ in random_walk(seed, 400):
            seen = position.game.seen_by(position.game.mover)
            move = veteran.move(position.game, seed)
            assert move == personality.policy().move(seen, seed)
            position.game.play(move, 0)


def test_one_way_borders_are_respected():
    rng = np.random.default_rng(0)
    names = [f"T{n}" for n in range(15)]
    continents = {f"C{n}": {"bonus": 2, "territories": names[n : n + 5]} for n in (0, 5, 10)}
    for seed in range(30):
        borders = {
            name: sorted({names[n - 1], names[rng.integers(15)]} - {name})
            for n, name in enumerate(names)
        }
        board = {"continents": continents, "borders": borders}
        position = sr.Position.new(3, board, {"fortify": "one_step"}, seed, "claim")
        assert play_out(position, [load_personality("planner"), varied(seed)]).game.round < 300


@pytest.mark.parametrize("fortify", ["unlimited", "one_step"])
def test_fortifying_ends_by_itself_even_with_stacks_of_a_million(fortify):
    held = {"Asia": "r1000000", "Australia": "r999999", "Europe": "r3", "Peru": "g1000000"}
    for seed in range(12):
        game = classic("b400000", held, THREE, phase="fortify", rules={"fortify": fortify}).game
        policy, start = varied(seed).policy(), game
        for step in range(200):
            if game.mover == 0:
                game, _ = game.play(policy.move(game, step), step)
        assert game.mover == 1
        assert sum(game.armies) == sum(start.armies)


def test_games_with_stacks_of_a_million_are_legal():
    position = classic(
        "b1000000", {"Asia": "r1000000", "Peru": "g9"}, rules={"round_limit": 2}, players=THREE
    )
    assert sum(counts[2] for counts in play_out(position, [varied(1), varied(2)]).habits) > 0


def test_play_is_legal_on_the_largest_map():
    position = sr.Position.new(3, random_map(1024, 1), {"round_limit": 4}, seed=1)
    players = [load_personality(name) for name in ("planner", "berserker", "builder")]
    assert all(counts[3] > 10 for counts in play_out(position, players).habits)


@pytest.mark.parametrize("name", PERSONALITIES)
@pytest.mark.parametrize("cards", ["progressive", "fixed", "none"])
def test_copies_of_one_personality_break_their_deadlocks(name, cards):
    for seed in range(6):
        position = sr.Position.new(4, rules={"cards": cards}, seed=seed)
        assert play_out(position, [load_personality(name)], seed).game.winner is not None


def test_the_hunter_places_for_a_kill_and_marches_through_a_third_player_to_make_it():
    held = {"Ural": "r14", "Alaska": "r15", "Egypt": "b1", "Congo": "g1", "South Africa": "g1"}
    held |= {"Ukraine": "b1", "Southern Europe": "b1", "East Africa": "b1"}
    position = classic("b9", held, THREE, cards={"green": 4}, sets_traded=8, to_place=8)
    assert choice("hunter", position)["territory"] == "Ural"
    kills = sum("green" not in owners(after_turn("hunter", position, seed)) for seed in range(20))
    assert kills >= 17


def test_a_stack_splits_to_reach_both_ends_of_a_victim():
    position = row("b1 b1 b1 r30 b1 b1 b1", to_place=1)
    assert after_turn("planner", position).winner == "red"


def test_the_spoiler_marches_to_break_a_continent_and_the_turtle_stays_at_home():
    held = {"Australia": "r1", "Siam": "r16", "Africa": "b2", "Middle East": "g1", "India": "g1"}
    held |= {"Europe": "n3", "Iceland": "g3", "Peru": "b3", "Alaska": "b3"}
    position = classic("g3", held, (*THREE, "neutral"), phase="attack", conquered=True)
    africa = ("Egypt", "East Africa")
    spoiled = after_turn("spoiler", position).territories
    assert any(spoiled[name]["owner"] == "red" for name in africa)
    assert choice("turtle", position) == {"type": "end_attack"}


def test_the_hoarder_holds_a_set_that_the_builder_trades():
    cards = {"red": ["infantry", "cavalry", "artillery"]}
    position = classic(
        "b5", {"Peru": "r9", "Asia": "g5", "Europe": "n5"}, (*THREE, "neutral"), cards=cards
    )
    assert choice("builder", position)["type"] == "trade"
    assert choice("hoarder", position)["type"] == "place"


@pytest.mark.parametrize(("fortify", "target"), [("adjacent", "B"), ("connected", "C")])
def test_inland_armies_go_to_the_front(fortify, target):
    position = row("r9 r1 r1 b5", phase="fortify", rules={"fortify": fortify})
    assert choice("builder", position) == {
        "type": "fortify",
        "from": "A",
        "to": target,
        "armies": 8,
    }


def test_the_readings_of_an_attack_explain_the_choice():
    personality = load_personality("berserker")
    held = {"Ontario": "r6", "Quebec": "b1", "Asia": "g5", "Japan": "b3", "Africa": "g3"}
    held |= {"Egypt": "b3", "Peru": "g3", "Iceland": "g3", "Indonesia": "g3", "Alaska": "g3"}
    position = classic("b3", held, THREE, phase="attack")
    attacks = personality.attack_readings(position)
    assert len(attacks) == 6
    move, readings = max(attacks, key=lambda attack: attack[1]["odds"])
    assert readings["odds"] == pytest.approx(sr.odds(5, 1).win)
    assert personality.infer("attack", **readings) > 0.5
    assert choice("berserker", position) == move
    assert personality.attack_readings(row("r3 b3")) is None
