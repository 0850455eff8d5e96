import functools
import json

import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk.cli import main
from searchrisk.generate.proof import Aim, Prover
from searchrisk.generate.sketching import THEMES
from searchrisk.maps.synthetic import random_map
from tests import plain_search
from tests.boards import TACTICS

ORDERS = [
    {"seed": 2},
    {"seed": 1, "conquests": 3},
    {"seed": 2, "conquests": 2, "margin": 0.2},
    {"seed": 3, "conquests": 3, "margin": 0.05, "map": random_map(25, 0)},
]


@pytest.fixture(scope="module", params=ORDERS, ids=str)
def order(request):
    return request.param


@pytest.fixture(scope="module")
def puzzle(order):
    return sr.generate_puzzle(**order)


@pytest.fixture(scope="module")
def small():
    return sr.generate_puzzle(seed=1, conquests=3)


def never(position):
    raise AssertionError("the game outlasted the turn")


def plain_move_value(position, move):
    return plain_search.plain_move_value(position, move, 50, "red", never)


@functools.cache
def roll_by_roll(position):
    if position.phase == "over":
        return float(position.ranking[0] == "red")
    return max(one_roll(position, move) for move in position.legal_moves())


def one_roll(position, move):
    if move["type"] == "attack":
        move = move | {"stop_at": position.territories[move["from"]]["armies"] - 1}
    return sum(chance * roll_by_roll(after) for chance, after in position.outcomes(move))


def odds_of(position, move):
    armies = {name: held["armies"] for name, held in position.territories.items()}
    return sr.odds(armies[move["from"]] - 1, armies[move["to"]]).win


def attacks(position):
    return [move for move in position.legal_moves() if move["type"] == "attack"]


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_the_plain_search_confirms_that_the_answer_is_unique(puzzle, order, monkeypatch):
    remembering = functools.cache(plain_search.plain_value)
    monkeypatch.setattr(plain_search, "plain_value", remembering)
    position = puzzle.position
    assert len(puzzle.first_moves) == len(position.legal_moves())
    for first in puzzle.first_moves:
        assert plain_move_value(position, first.move) == pytest.approx(first.value, abs=1e-9)
    rivals = [
        move | {"stop_at": stop}
        for move in attacks(position)
        if move != puzzle.answer
        for stop in range(1, position.territories[move["from"]]["armies"])
    ]
    best_rival = max(plain_move_value(position, move) for move in rivals)
    lead = plain_move_value(position, puzzle.answer) - best_rival
    assert lead + 1e-9 >= puzzle.margin >= order.get("margin", 0.1)


def test_a_ceiling_is_the_best_play_roll_by_roll(small):
    for first in small.first_moves:
        assert one_roll(small.position, first.move) == pytest.approx(first.ceiling, abs=1e-9)


def test_another_attack_has_better_odds(puzzle):
    position = puzzle.position
    best_odds = max(odds_of(position, move) for move in attacks(position))
    assert odds_of(position, puzzle.answer) < best_odds


def test_no_army_can_be_removed(puzzle, order):
    prover, margin = Prover(Aim.of_game(puzzle.position)), order.get("margin", 0.1)
    assert prover.is_puzzle(puzzle.position, margin)
    for name, held in puzzle.position.territories.items():
        if held["armies"] > 1:
            data = puzzle.position.to_dict()
            data["territories"][name]["armies"] -= 1
            assert not prover.is_puzzle(sr.Position.from_dict(data), margin)


def test_a_saved_puzzle_is_a_position_that_the_engine_solves(puzzle, tmp_path):
    puzzle.save(file := tmp_path / "puzzle.json")
    assert sr.Puzzle.load(file) == puzzle
    reply = json.loads(run("move", file, "--exact", "--depth", 16, "--json").stdout)
    assert reply["move"] == puzzle.answer
    assert reply["win_probability"]["red"] == pytest.approx(puzzle.first_moves[0].value, abs=1e-6)


def test_the_prover_agrees_with_the_reference_races():
    for line in (TACTICS / "races.jsonl").read_text().splitlines()[:5]:
        race = json.loads(line)
        position = sr.Position.from_dict(race["position"])
        move, value = Prover(Aim.of_game(position)).valued_moves(position)[0]
        assert (move["from"], move["to"]) == (race["from"], race["to"])
        assert value == pytest.approx(race["chance"], abs=1e-8)


def test_only_the_answer_is_graded_right(small):
    grades = [small.grade(first.move) for first in small.first_moves]
    assert [grade.correct for grade in grades] == [True] + [False] * (len(grades) - 1)
    assert all(grade.loss >= small.margin for grade in grades[1:])
    assert small.grade(small.answer | {"to": small.answer["to"].upper(), "stop_at": 2}).correct
    with pytest.raises(sr.IllegalMoveError):
        small.grade(small.answer | {"to": small.answer["from"]})


def test_the_explanation_gives_both_attacks_with_their_chances(small):
    tempting = max(small.first_moves, key=lambda first: first.odds or 0)
    for first in (small.first_moves[0], tempting):
        assert first.move["to"] in small.explanation
        assert f"{first.odds:.1%}" in small.explanation
    assert f"{small.first_moves[0].value:.1%}" in small.explanation
    assert "3 more territories" in small.goal


@pytest.mark.parametrize("theme", ["kill", "break", "stacks", "placement"])
def test_a_plain_search_confirms_each_themes_values(theme):
    puzzle = sr.generate_puzzle(random_map(12, 0), seed=1, theme=theme, level="easy")
    enough = any if theme == "break" else all

    @functools.cache
    def best(position):
        if enough(position.territories[name]["owner"] == "red" for name in puzzle.targets):
            return 1
        moves = [move for move in position.legal_moves() if move["type"] in ("attack", "occupy")]
        return max((worth(position, move) for move in moves), default=0)

    def worth(position, move):
        return sum(chance * best(after) for chance, after in position.outcomes(move))

    values = [worth(puzzle.position, first.move) for first in puzzle.first_moves]
    assert values == pytest.approx([first.value for first in puzzle.first_moves], abs=1e-9)
    assert values[0] - max(values[1:]) >= 0.07
    assert sr.Puzzle.from_dict(json.loads(json.dumps(puzzle.to_dict()))) == puzzle


def test_each_theme_poses_what_it_says():
    made = {theme: sr.generate_puzzle(seed=1, theme=theme, level="easy") for theme in THEMES}
    held = made["kill"].position.territories
    assert set(made["kill"].targets) == {name for name in held if held[name]["owner"] == "green"}
    board, targets = made["break"].position.map, made["break"].targets
    assert set(targets) in [{board.territories[t] for t in c.territories} for c in board.continents]
    assert {made["break"].position.territories[name]["owner"] for name in targets} == {"blue"}
    assert made["break"].answer["to"] not in targets
    assert len({move["from"] for move in attacks(made["stacks"].position)}) == 2
    assert made["placement"].answer["armies"] == made["placement"].position.to_place
    assert made["placement"].grade(made["placement"].answer | {"armies": 1}).correct


def test_puzzles_of_a_level_vary():
    made = [sr.generate_puzzle(seed=seed, theme="any", level="easy") for seed in range(8)]
    assert len({tuple(sorted(each.position.game.armies)) for each in made}) >= 6
    assert len({each.goal for each in made}) >= 4


@pytest.mark.parametrize("theme", THEMES)
def test_the_command_lists_where_each_themes_answer_happens(theme):
    puzzle = sr.generate_puzzle(seed=1, theme=theme, level="easy")
    table = run("generate", "puzzle", "--seed", 1, "--theme", theme, "--level", "easy").stdout
    start = puzzle.answer.get("from") or puzzle.answer["territory"]
    assert all(f"\n {name} " in table for name in (start, *puzzle.targets[:1]))


def test_the_seed_fixes_the_puzzle(small):
    assert sr.generate_puzzle(seed=1, conquests=3) == small
    assert sr.generate_puzzle(seed=2, conquests=3).position != small.position


def test_names_never_reach_the_solver():
    text = json.dumps(random_map(12, 0).to_dict()).replace('"A', '"x\\"). :- not a. %')
    puzzle = sr.generate_puzzle(json.loads(text), seed=0, conquests=2)
    assert 'x"). :- not a. %1' in puzzle.position.territories


def test_a_map_with_no_puzzle_says_so():
    names = list("ABCDEF")
    everywhere = {
        "continents": {"All": {"bonus": 0, "territories": names}},
        "borders": dict.fromkeys(names, names),
    }
    with pytest.raises(sr.InputError, match="map: no position"):
        sr.generate_puzzle(everywhere, seed=0)


@pytest.mark.parametrize(
    "bad",
    [
        {"conquests": 1},
        {"conquests": 6},
        {"margin": 0},
        {"margin": float("nan")},
        {"seed": "x"},
        {"theme": "x"},
        {"level": 3},
    ],
    ids=str,
)
def test_a_bad_argument_is_named(bad):
    with pytest.raises(sr.InputError, match=f"^{next(iter(bad))}: "):
        sr.generate_puzzle(**bad)


def test_a_solution_that_does_not_fit_its_position_is_refused(small):
    data = small.to_dict()
    solution = data["puzzle"]
    for broken in (
        None,
        solution | {"first_moves": solution["first_moves"][:-1]},
        solution | {"answer": {"type": "end_attack"}},
        solution | {"margin": "wide"},
    ):
        with pytest.raises(sr.InputError, match=r"^puzzle"):
            sr.Puzzle.from_dict(data | {"puzzle": broken})


def test_the_command_keeps_the_answer_back_until_asked(small, tmp_path):
    command = ["generate", "puzzle", "--seed", 1, "--conquests", 3]
    assert "%" not in run(*command, "--out", tmp_path / "p.json").stdout
    assert sr.Puzzle.load(tmp_path / "p.json") == small
    assert run(*command, "--out", tmp_path / "p.json").exit_code == 2
    assert f"{small.first_moves[0].value:.1%}" in run(*command, "--answer").stdout
    assert sr.Puzzle.from_dict(json.loads(run(*command, "--json").stdout)) == small
