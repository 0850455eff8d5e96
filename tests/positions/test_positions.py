import json
import pickle

import pytest

import searchrisk as sr
from tests.boards import attack, classic, random_walk, row


@pytest.mark.parametrize("seed", range(30))
def test_random_games_keep_their_invariants(seed):
    for step, (position, move) in enumerate(random_walk(seed, 400)):
        if step % 7 == 0:
            reread = sr.Position.from_dict(json.loads(json.dumps(position.to_dict())))
            assert reread.game.key == position.game.key
            assert reread.to_dict() == position.to_dict()
            assert sum(chance for chance, _ in position.outcomes(move)) == pytest.approx(1, 1e-12)
            after, luck = position.play(move)
            assert position.replay(move, **luck) == after


def test_positions_survive_files_pickle_and_repr(tmp_path):
    position = sr.Position.new(5, rules={"preset": "missions", "blizzards": 2}, seed=3)
    position.save(tmp_path / "game.json")
    assert sr.Position.load(tmp_path / "game.json") == position
    assert pickle.loads(pickle.dumps(position)) == position
    assert eval(repr(position), {"Position": sr.Position}) == position


def test_a_file_may_write_whole_numbers_with_a_point(tmp_path):
    text = json.dumps(row("r3 b1").to_dict()).replace('"armies": 3', '"armies": 3.0')
    (tmp_path / "game.json").write_text(text)
    assert sr.Position.load(tmp_path / "game.json") == row("r3 b1")


def test_a_map_path_is_relative_to_the_position(tmp_path):
    data = row("r1 b1").to_dict()
    (tmp_path / "line.json").write_text(json.dumps(data["map"]))
    (tmp_path / "game.json").write_text(json.dumps(data | {"map": "line.json"}))
    assert sr.Position.load(tmp_path / "game.json") == row("r1 b1")


def test_the_same_seed_deals_the_same_game():
    assert sr.Position.new(6, seed=1) == sr.Position.new(6, seed=1) != sr.Position.new(6, seed=2)


def test_a_trade_is_spelt_as_the_position_spells_its_cards():
    hand = ["Cannon:peru", "wild", "soldier"]
    position = classic("b1", {"Siam": "r1"}, cards={"red": hand})
    assert position.legal_moves()[0] == {"type": "trade", "cards": hand}


def test_a_player_sees_only_their_own_cards_and_mission():
    missions = {"red": {"territories": 2}, "blue": {"destroy": "red"}}
    position = row("r1 b1", cards={"red": ["wild"], "blue": ["wild"]}, missions=missions)
    seen = position.seen_by("red").to_dict()
    assert seen["cards"] == {"red": ["wild"], "blue": 1}
    assert list(seen["missions"]) == ["red"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"territories": {"Kamchatca": {"owner": "red", "armies": 1}}}, "mean 'Kamchatka'"),
        ({"territories": {"Peru": {"owner": "red", "armies": 1}}}, "territories: missing 'Alaska'"),
        ({"territories": {"Peru": {"owner": "rad", "armies": 1}}}, "Peru.owner: unknown player"),
        ({"territories": {"Peru": {"owner": "red", "armies": -1}}}, "territories.Peru.armies"),
        ({"territories": {"Peru": {"owner": "red", "armies": 10**7}}}, "<= 1000000"),
        ({"to_mvoe": "red"}, "unknown field 'to_mvoe'; did you mean 'to_move'"),
        ({"players": ["red"]}, "2 to 8 players"),
        ({"players": ["red", "blue", "red"]}, "listed twice"),
        ({"players": ["red", "blue", "green"], "to_move": "green"}, "out of the game"),
        ({"phase": "atack"}, "did you mean 'attack'"),
        ({"phase": "occupy"}, "occupy: the occupy phase needs it"),
        ({"phase": "claim"}, "every territory has an owner"),
        ({"rules": "clasic"}, "did you mean 'classic'"),
        ({"rules": {"defense_dice": 5}}, "rules.defense_dice"),
        ({"rules": {"goal": {"territories": 50}}}, "the map has 42"),
        ({"rules": "capitals"}, "'red' has none"),
        ({"cards": {"red": ["tank"]}}, "cards.red: unknown card 'tank'"),
        ({"cards": {"red": 40, "blue": 40}}, "at most 64"),
        ({"missions": {"red": {}}}, "missions.red: give one of"),
        ({"blizzards": ["Peru"]}, "'Peru' is a blizzard"),
    ],
)
def test_a_bad_position_names_the_field_and_the_cause(change, message):
    with pytest.raises(sr.InputError, match=message):
        sr.Position.from_dict(classic("b1", {"Siam": "r1"}).to_dict() | change)


@pytest.mark.parametrize(
    ("move", "message"),
    [
        (attack("A", "D"), "no open border from A to D"),
        (attack("A", "B"), "red already holds B"),
        (attack("B", "C"), "B has no army to spare"),
        (attack("C", "B"), "red does not hold C"),
        (attack("A", "Z"), "unknown territory 'Z'"),
        (attack("A", "B", stop_at="x"), "stop_at: expected a whole number"),
        (attack("A", "B", armies=3), "attack takes no 'armies'"),
        ({"type": "end_turn"}, "does not belong to the attack phase"),
        ({"type": "attack", "from": "A"}, "'to' is missing"),
        ({"type": "trade", "cards": ["wild"] * 3}, "the hand has no 'wild'"),
        ("attack", "expected an object"),
    ],
)
def test_an_illegal_move_is_refused_with_the_reason(move, message):
    with pytest.raises(sr.IllegalMoveError, match=message):
        row("r5 r1 b1 b1", phase="attack").apply(move)


def test_replay_refuses_what_dice_cannot_do():
    with pytest.raises(sr.IllegalMoveError, match="no dice leave 6 on A"):
        row("r5 b1 b1", phase="attack").replay(attack("A", "B"), {"from": 6, "to": 0})
