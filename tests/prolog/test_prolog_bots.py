import json
from pathlib import Path

import pytest

import searchrisk as sr
from searchrisk.prolog import LEVELS
from tests.boards import attack, conquer, random_start, row

pytestmark = pytest.mark.usefixtures("swipl")
EXAMPLE = Path(__file__).parents[2] / "examples/cautious.pl"
SET = {"red": ["infantry", "infantry", "infantry"]}


@pytest.fixture
def load(tmp_path):
    bots = []

    def load(text, encoding="utf-8"):
        path = tmp_path / f"it's bot {len(bots)}.pl"
        path.write_bytes(text.encode(encoding))
        bots.append(sr.make_bot(f"prolog:{path}"))
        return bots[-1]

    yield load
    for bot in bots:
        bot.close()


@pytest.fixture(scope="module")
def levels(swipl):
    bots = {level: sr.make_bot(f"prolog:{level}") for level in LEVELS}
    yield bots
    for bot in bots.values():
        bot.close()


def test_the_three_predicates_decide_and_illegal_answers_are_passed_over(load):
    bot = load("""
        :- dynamic owner/2.
        place_army(P, T) :- player(P), member(T, ['D', 'B']).
        attack(P, F, T) :- owner(F, P), neighbor(F, T), army(F, S), army(T, D),
                           A is S - 1, victory(A, D, Chance), Chance > 0.6.
        move(_, 'A', _).
    """)
    assert bot.move(row("r5 r1 r1 b1")) == {"type": "place", "territory": "B", "armies": 1}
    assert bot.move(row("r5 r1 r500 b300", phase="attack")) == attack("C", "D")
    assert bot.move(row("r5 r1 r3 b3", phase="attack")) == {"type": "end_attack"}
    assert bot.move(row("r5 r1 r3 b3", phase="attack", rules={"attack_bonus": [3, 3]}))["to"] == "D"
    fortify = {"type": "fortify", "from": "A", "to": "B", "armies": 4}
    assert bot.move(row("r5 r1 r1 b1", phase="fortify")) == fortify
    assert bot.move(row("r1 r5 r1 b1", phase="fortify")) == {"type": "end_turn"}
    assert bot.move(row("r5 b1", cards=SET))["type"] == "trade"


def test_the_optional_predicates_set_numbers_within_the_rules(load):
    bot = load("""
        trade(_) :- sets_traded(N), N > 0.
        place_count(_, _, 2).
        stop_at(_, _, _, 4).
        occupy(_, 'A', 'B', 1000).
        claim(_, 'C').
    """)
    assert bot.move(row("r5 b1", cards=SET)) == {"type": "place", "territory": "A", "armies": 2}
    assert bot.move(row("r5 b1", cards=SET, sets_traded=1))["type"] == "trade"
    assert bot.move(row("r5 b1", cards={"red": ["cavalry"] * 5}))["type"] == "trade"
    front = row("r30 b1 b1", phase="attack")
    assert bot.move(front) == attack("A", "B", stop_at=4)
    assert bot.move(conquer(front, "A", "B")) == {"type": "occupy", "armies": 29}
    assert bot.move(row("- - - b1", phase="claim")) == {"type": "claim", "territory": "C"}


def test_two_bots_keep_their_own_rules_in_any_encoding(load):
    text = "liked('{}').\r\nplace_army(P, T) :- P == 'Zoé', liked(T).\r\n"
    first, second = load(text.format("A"), "utf-16"), load(text.format("B"), "cp1252")
    data = json.dumps(row("r1 r1 r1 b1").to_dict())
    position = sr.Position.from_dict(json.loads(data.replace('"red"', '"Zoé"')))
    assert [bot.move(position)["territory"] for bot in (first, second, first)] == ["A", "B", "A"]


def test_a_faulty_query_is_cut_off_and_the_bot_answers_the_next(load):
    bot = load("""
        attack(P, F, T) :- round(1), attack(P, F, T).
        attack(_, _, _) :- round(2), misspelt.
        attack(_, 'A', atlantis) :- round(3).
        attack(_, _, _) :- round(4), halt.
    """)
    faults = ["attack/3: cut off", "unknown predicate misspelt/0", "no territory atlantis", "ended"]
    for number, fault in enumerate(faults, 1):
        with pytest.raises(sr.InputError, match=fault):
            bot.move(row("r5 b1", phase="attack", round=number))
    assert bot.move(row("r5 b1", phase="attack", round=5)) == {"type": "end_attack"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("move(_, _, _).\nattack(P F).", r"pl:2:\d+: Syntax error: Operator expected$"),
        ("atack(_, _, _).", "it defines none of"),
        ("move(_, _, _). owner(a, b).", "it defines owner/2"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(load, text, cause):
    with pytest.raises(sr.InputError, match=cause):
        load(text)


def test_a_stranger_cannot_name_a_file():
    with pytest.raises(sr.InputError, match="only a built-in bot"):
        sr.make_bot(f"prolog:{EXAMPLE}", trusted=False)


@pytest.mark.parametrize("seed", range(9))
def test_the_levels_play_legally_under_any_rules(levels, seed):
    start = random_start(seed)
    movers = [name for name in start.players if name not in start.lineup.neutral]
    bots = {name: sr.make_bot("threshold") for name in movers}
    bots[movers[0]] = levels[LEVELS[seed % 3]]
    game = sr.play_game(start, bots, seed)
    assert (game.end.phase, game.ending.forfeits) == ("over", ())


def test_a_seed_repeats_a_random_bots_game(levels):
    start = sr.Position.new(2, seed=1)
    bots = {"red": levels["easy"], "blue": levels["hard"]}
    assert sr.play_game(start, bots, 3).end == sr.play_game(start, bots, 3).end


@pytest.mark.parametrize("level", ["medium", "hard"])
def test_a_long_standoff_is_broken(levels, level):
    assert levels[level].move(row("r9 b10", phase="attack"))["type"] == "end_attack"
    assert levels[level].move(row("r9 b10", phase="attack", round=80)) == attack("A", "B")


def test_the_manuals_example_beats_random_play():
    result = sr.match([f"prolog:{EXAMPLE}", "random"], 2, seed=1, workers=1)
    assert result.wins == [2, 0]
    assert not any(result.forfeits)


@pytest.mark.parametrize("level", ["medium", "hard"])
def test_the_levels_heed_teams_truces_and_the_trench(levels, level):
    def move(board, **fields):
        return levels[level].move(row(board, phase="attack", **fields))

    assert move("g1 r30 b5", teams=[["red", "green"]]) == attack("B", "C")
    assert move("g1 r30 b5", truces=[["red", "green"]]) == attack("B", "C")
    assert move("b1 r30", truces=[["red", "blue"]]) == attack("B", "A")
    assert move("b1 r30 r15 b5", rules={"trench": True}, taken=["B"]) == attack("C", "D")


@pytest.mark.parametrize("seed", range(6))
def test_the_levels_forfeit_under_no_settings(levels, seed):
    start = random_start(seed, with_settings=True, round_limit=2)
    movers = [name for name in start.players if name not in start.lineup.neutral]
    bots = dict.fromkeys(movers, sr.make_bot("threshold")) | {"red": levels[LEVELS[seed % 3]]}
    assert sr.play_game(start, bots, seed).ending.forfeits == ()
