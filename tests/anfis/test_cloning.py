import dataclasses
import json

import numpy as np
import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk.anfis import agreement, clone, cloning, decisions_of
from searchrisk.anfis.cloning import unfitted
from searchrisk.anfis.examples import READINGS, Examples
from searchrisk.anfis.network import Network, formula_terms
from searchrisk.cli import main
from searchrisk.fuzzy import load_personality, parse_personality
from searchrisk.records import Ending, Forfeit

TEACHER = "fuzzy:berserker"


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("games") / "games.jsonl"
    sr.match([TEACHER, "fuzzy:turtle", "fuzzy:builder"], 45, seed=1, record=path, workers=1)
    return path


@pytest.fixture(scope="module")
def records(file):
    return list(sr.load_records(file))


@pytest.fixture(scope="module")
def examples(records):
    return Examples.read(decisions_of(records[0], TEACHER), unfitted())


@pytest.fixture
def network():
    network, rng = Network(unfitted()), np.random.default_rng(1)
    network.premises += rng.normal(0, 0.2, network.premises.shape)
    network.conclusions += rng.normal(0, 0.2, network.conclusions.shape)
    return network


def values(network, examples):
    return network.values(network.forward(examples.readings), formula_terms(examples.readings))


@pytest.mark.parametrize("teacher", [TEACHER, "fuzzy:turtle"])
def test_a_clone_agrees_in_other_games_clearly_more_than_the_baselines(records, teacher):
    personality = parse_personality(clone(records[:30], teacher).personality.to_text())
    test = agreement(personality, (c for game in records[30:] for c in decisions_of(game, teacher)))
    assert test.clone > max(0.85, test.unfitted + 0.05, test.constant + 0.05)


def test_a_personality_agrees_wholly_with_its_own_games(records):
    test = agreement(load_personality("turtle"), decisions_of(records[1], "fuzzy:turtle"))
    assert (test.clone, test.same_attack) == (1, 1)


def test_the_network_computes_what_the_core_makes_of_its_file(network, examples):
    personality = parse_personality(network.to_personality().to_text())
    played = [
        personality.infer("attack", **dict(zip(READINGS, column, strict=True)))
        for column in examples.readings.T
    ]
    assert values(network, examples) == pytest.approx(played, abs=0.02)


def test_backpropagation_matches_finite_differences(network, examples):
    errors = np.random.default_rng(2).normal(size=len(examples.chosen)).astype(np.float32)
    forward, premises = network.forward(examples.readings), network.premises
    gradient = network.backward(forward, formula_terms(examples.readings), errors)

    def loss(shift):
        network.premises = premises + shift
        return values(network, examples) @ errors

    slopes = [(loss(step) - loss(-step)) / 2e-4 for step in 1e-4 * np.eye(len(premises))]
    assert gradient == pytest.approx(slopes, rel=0.01, abs=0.01)


def test_a_stand_ins_moves_are_not_the_players(records):
    forfeited = dataclasses.replace(records[0], ending=Ending(None, (Forfeit("red", 0, "hung"),)))
    assert list(decisions_of(records[0], "Red"))
    assert not list(decisions_of(forfeited, "red"))


def test_the_command_writes_a_file_that_plays_and_overwrites_nothing(file, tmp_path):
    out = tmp_path / "clone.fuzzy"
    arguments = ["clone", str(file), "--player", TEACHER, "--out", str(out), "--json"]
    report = json.loads(CliRunner().invoke(main, arguments).output)
    assert report["games"] == 45
    assert report["held_out"]["clone"] > 0.85
    result = sr.match([f"fuzzy:{out}"] * 3, 30, seed=1, workers=1)
    assert result.unfinished == 0
    again = CliRunner().invoke(main, arguments)
    assert (again.exit_code, "already exists" in again.output) == (2, True)


def test_an_unknown_player_is_refused_with_the_names_on_record(records):
    with pytest.raises(sr.InputError, match=r"'Alice' made 0 .*fuzzy:turtle"):
        clone(records, "Alice")


def test_fewer_decisions_are_kept_on_a_larger_map(records, monkeypatch):
    monkeypatch.setattr(cloning, "MOST_DECISIONS", 100)
    assert clone(records[:20], TEACHER).decisions == 100
    monkeypatch.setattr(cloning, "USUAL_TERRITORIES", 21)
    assert clone(records[:20], TEACHER).decisions == 50
