"""How the engine places its starting armies."""

import pytest

import searchrisk as sr
from searchrisk.evaluation import load_evaluator


def place(position, territory, armies):
    return position.apply({"type": "place", "territory": territory, "armies": armies})


def held_by_mover(position):
    return [
        name for name, held in position.territories.items() if held["owner"] == position.to_move
    ]


@pytest.mark.parametrize("seed", range(4))
def test_a_duels_placement_is_worth_the_start_that_it_leads_to(seed):
    position = sr.Position.new(2, rules={"setup_batch": 4}, seed=seed, start="setup")
    stacks = {position.to_move: held_by_mover(position)[0]}
    position = place(position, stacks[position.to_move], 4)
    result = sr.best_move(position, depth=1, evaluator="handset")
    stacks[position.to_move] = result.move["territory"]
    second = position.to_move
    while position.phase == "setup":
        position = place(position, stacks[position.to_move], position.to_place)
    at_start = load_evaluator("handset").evaluate(position.game)[1]
    assert result.win_probability[second] == pytest.approx(at_start, abs=0.002)


@pytest.mark.parametrize("preset", ["classic", "capitals", "neutral", "missions"])
@pytest.mark.parametrize("batch", [1, 4, 30])
def test_the_engine_places_all_its_starting_armies(preset, batch):
    rules = {"preset": preset, "setup_batch": batch}
    position = sr.Position.new(2, rules=rules, seed=batch, start="setup")
    while position.phase == "setup":
        position = position.apply(sr.best_move(position, nodes=300).move)
    for player in position.players[:2]:
        held = [each for each in position.territories.values() if each["owner"] == player]
        assert sum(each["armies"] for each in held) == 40
