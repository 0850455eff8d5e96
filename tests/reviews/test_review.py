import json
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner

import searchrisk as sr
from searchrisk._core.eval.luck import LuckMeter
from searchrisk.cli import main
from searchrisk.evaluation import load_evaluator
from searchrisk.records import Ending, Forfeit, Step
from searchrisk.reviews.results import FAULTS
from tests.boards import attack, classic, random_walk, row

STOP = {"type": "end_attack"}
NAMES = ["<script>alert(1)</script>", '"><img src=x>[bold]\x1b[2J&amp;']


def review(start, *steps, **record):
    game = sr.Record(start, steps=list(steps), **record)
    return sr.review(game, nodes=300, evaluator="handset")


@pytest.fixture(scope="module")
def game():
    start = sr.Position.new(NAMES, rules={"round_limit": 4}, seed=2)
    bots = dict(zip(NAMES, map(sr.make_bot, ["random", "fuzzy:bully"]), strict=True))
    played = sr.play_game(start, bots, 1, keep_steps=True)
    return sr.Record(start, dict.fromkeys(NAMES, "<i>bot"), played.steps, played.ending)


@pytest.fixture(scope="module")
def reviewed(game):
    return sr.review(game, nodes=200, evaluator="handset")


def test_a_win_that_is_passed_up_tops_the_list_with_the_better_move():
    start = row("b1 r12 b1 b30", phase="attack", rules={"goal": {"territories": 2}})
    (fault,) = review(start, Step(STOP)).worst
    assert (fault.step, fault.player, fault.grade) == (0, "red", "blunder")
    assert fault.best["type"] == "attack"
    assert fault.best_value > 0.99
    assert fault.loss == pytest.approx(fault.best_value - fault.value)
    assert fault.loss > fault.margin > 0
    assert (fault.played, fault.better) == ("Make no attack.", "Win the game (over 99%).")


def test_a_turn_is_listed_once_and_no_fault_lies_within_its_margin(reviewed):
    faults = [each for each in reviewed.decisions if each.grade in FAULTS]
    assert len({each.turn for each in reviewed.worst}) == len(reviewed.worst) > 0
    assert all(each.loss >= each.margin for each in faults)
    assert {each.turn for each in reviewed.decisions} == set(reviewed.turns)


def test_the_graph_does_not_jump_as_a_turn_passes_in_a_mission_game():
    start = sr.Position.new(3, rules={"preset": "missions", "round_limit": 4}, seed=3)
    bots = dict.fromkeys(start.players, sr.make_bot("fuzzy:builder"))
    found = review(start, *sr.play_game(start, bots, 1, keep_steps=True).steps)
    chances = np.array(list(found.chances.values()))
    passes = [each.step for each in found.decisions if each.move["type"] in ("end_turn", "fortify")]
    assert len(passes) > 5
    assert np.abs(np.diff(chances)[:, passes[:-1]]).max() < 0.1


@pytest.mark.parametrize("stop_at", [29, 15, 2])
def test_pausing_a_good_attack_is_no_fault(stop_at):
    step = Step(attack("A", "B", stop_at=stop_at), {"from": 30, "to": 0})
    (decision,) = review(row("r30 b2", phase="attack"), step).decisions
    assert (decision.loss, decision.best) == (0, step.move)


def test_one_roll_of_a_bad_attack_costs_less_than_all_of_it():
    start = classic("b1", {"Australia": "r1", "Indonesia": "r20", "Siam": "b60"}, phase="attack")
    roll = Step(attack("Indonesia", "Siam", stop_at=19), {"from": 18, "to": 60})
    whole = Step(attack("Indonesia", "Siam"), {"from": 1, "to": 50})
    assert review(start, roll).decisions[0].loss < review(start, whole).decisions[0].loss / 2


def test_putting_off_a_long_winning_plan_is_no_fault():
    start = row("b1 r9 r80 " + "b1 " * 20, phase="attack")
    step = Step(attack("B", "A"), {"from": 9, "to": 0})
    assert review(start, step).decisions[0].grade == "good"


def test_a_forced_move_is_not_counted():
    found = review(row("r1 b5", phase="attack"), Step(STOP))
    assert (found.decisions[0].grade, found.players[0].decisions) == ("forced", 0)


def test_a_stand_in_s_moves_are_not_held_against_the_player():
    ending = Ending("blue", (Forfeit("red", 0, "no answer"),))
    found = review(row("r30 b2", phase="attack"), Step(STOP), ending=ending)
    assert (found.worst, found.players[0].loss, found.winner) == ([], 0, "blue")


@pytest.mark.parametrize(("armies", "stop_at"), [("r6 b4", 1), ("r9 b9", 5), ("r70 b80", 1)])
def test_luck_averages_exactly_zero_over_a_battle_s_endings(armies, stop_at):
    start, move = row(f"{armies} g9 r3", phase="attack"), attack("A", "B", stop_at=stop_at)
    outcomes = start.outcomes(move)
    meter, core_move = LuckMeter(load_evaluator()), start.legal_move(move)
    ends = [(end.game.armies[0], end.game.armies[1]) for _, end in outcomes]
    luck = np.array([meter.luck_of(start.game, core_move, *armies, None) for armies in ends])
    assert np.array([chance for chance, _ in outcomes]) @ luck == pytest.approx(0, abs=1e-9)
    assert luck.sum(1) == pytest.approx(0, abs=1e-5)
    assert np.abs(luck).max() > 1e-4


def test_the_luck_of_a_card_averages_zero_over_a_deck_without_the_capitals():
    fields = {"rules": "capitals", "capitals": {"red": "A", "blue": "D"}, "conquered": True}
    hand = {"red": ["cavalry:B", "cavalry:E"]}
    start = row("r3 r2 b2 b3 b1", phase="fortify", cards=hand, **fields)
    meter, move = LuckMeter(load_evaluator()), start.legal_move({"type": "end_turn"})
    deck = [(2, 2), (3, -1), (3, -1)]  # C and the two wilds
    luck = np.array([meter.luck_of(start.game, move, 0, 0, card) for card in deck])
    assert luck.mean(0) == pytest.approx(0, abs=1e-9)
    assert np.abs(luck).max() > 1e-4


def test_winning_a_long_shot_is_luck_and_losing_it_is_not_a_worse_decision():
    start = row("r4 b6", phase="attack")
    won, lost = (
        review(start, Step(attack("A", "B"), {"from": stack, "to": left}))
        for stack, left in ((4, 0), (1, 6))
    )
    assert won.players[0].luck > 0.5 > 0 > lost.players[0].luck
    assert won.players[1].luck == pytest.approx(-won.players[0].luck)
    assert won.decisions[0].loss == lost.decisions[0].loss


def test_the_random_player_ranks_last(reviewed):
    assert reviewed.ranking == NAMES[::-1]
    losses = [decision.loss for decision in reviewed.worst]
    assert losses[0] == max(each.loss for each in reviewed.decisions if each.grade in FAULTS)
    assert losses == sorted(losses, reverse=True)


def test_a_review_repeats_and_reports_its_progress(game, reviewed):
    calls = []
    again = sr.review(game, nodes=200, evaluator="handset", progress=lambda *c: calls.append(c))
    assert json.loads(json.dumps(again.to_dict())) == reviewed.to_dict()
    assert calls == sorted(calls)
    assert calls[-1][0] == calls[-1][1]


@pytest.mark.parametrize("seed", range(12))
def test_any_legal_game_can_be_reviewed_with_any_budget(seed):
    positions = [position for position, _ in random_walk(seed, 1)]
    steps, rng = [], np.random.default_rng(seed)
    while len(steps) < 60 and positions[-1].phase != "over":
        move = rng.choice(positions[-1].legal_moves())
        position, luck = positions[-1].play(move, rng)
        positions.append(position)
        steps.append(Step(move, **luck))
    found = sr.review(sr.Record(positions[0], steps=steps), nodes=1 + 40 * (seed % 2))
    assert all(0 <= each.value <= each.best_value <= 1 for each in found.decisions)
    assert np.sum(list(found.chances.values()), 0) == pytest.approx([1] * len(positions), abs=1e-4)
    ET.fromstring(found.to_svg())


def test_a_record_without_moves_has_a_page():
    assert "no moves" in review(row("r3 b3")).to_html()


def test_the_page_is_self_contained_and_names_stay_text(reviewed):
    page = BeautifulSoup(reviewed.to_html(), "html.parser")
    assert not page.select("script, img, link, i, [src]")
    assert NAMES[0] in page.table.get_text()
    links = [link["href"] for link in page.select("[href]")]
    assert links == [f"#{article['id']}" for article in page.select("article")] != []


def test_the_command_writes_text_json_and_a_page_but_overwrites_nothing(game, tmp_path):
    record, page = tmp_path / "game.jsonl", tmp_path / "review.html"
    game.save(record)

    def run(*options):
        return CliRunner().invoke(main, ["review", str(record), "--nodes=30", *map(str, options)])

    text = run("--html", page).stdout
    assert "Better:" in text
    assert "\x1b" not in text
    assert page.read_text().count("<article") == text.count("Better:")
    assert len(json.loads(run("--json").stdout)["decisions"]) == len(game.steps)
    assert "already exists" in run("--html", page).stderr
    assert "the record itself" in run("--html", record, "--overwrite").stderr
    assert run("--nodes=0").exit_code == 2


def test_a_team_s_win_is_told_as_the_team_s():
    teams = [["red", "green"], ["blue", "yellow"]]
    start = row("g1 r1 r30 b1 y1", teams=teams, phase="attack")
    game = sr.play_game(
        start, dict.fromkeys(start.players, sr.make_bot("threshold")), 1, keep_steps=True
    )
    review = sr.review(sr.Record(start, steps=game.steps), nodes=200)
    assert "red and green won" in review.to_html()
