import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import msgspec
import numpy as np
import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk._core.eval.network import Network
from searchrisk._core.players.playout import Playout, Seats
from searchrisk._core.tools.targets import draw_samples
from searchrisk.cli import main
from searchrisk.evaluation import SHIPPED_WEIGHTS, Weights
from searchrisk.evaluation.weights import TABLE_INPUTS
from searchrisk.fuzzy import PERSONALITIES
from searchrisk.learning import league
from searchrisk.learning.games import GameBatch
from searchrisk.learning.model import Model
from searchrisk.learning.optimiser import Optimiser
from searchrisk.learning.progress import load_checkpoint
from searchrisk.learning.samples import Batch, Samples, Window

QUICK = {"nodes": 40, "workers": 1}
FIRST_RELEASE = Path(__file__).parents[1] / "stored" / "run-0.1.0"
THIRD = FIRST_RELEASE.with_name("0.3.0")


def played_game(players, seed):
    start = sr.Position.new(players, seed=seed)
    playout = Playout(start.game, Seats([sr.make_bot("fuzzy:builder").policy] * players), 1, True)
    playout.run()
    return start, playout


def whole_batch(start, playout, weights, decay, luck=0):
    """The game's samples, up to the first elimination."""
    drawn = draw_samples(start.game, playout.log, None, weights.network(), decay, 10**6, 0, luck)
    samples, players = Samples.join([drawn]), len(start.players)
    count = int((samples.counts == players).sum())
    rows = samples.rows[: count * players].reshape(count, players, -1).copy()
    targets = samples.targets[: count * players].reshape(count, players)
    starts = samples.tables[:count, TABLE_INPUTS.index("mid_turn")] == 0
    return Batch(samples.tables[:count][starts], rows[starts], targets[starts])


def random_model(widths):
    rng = np.random.default_rng(1)
    model = Model.untrained(widths, rng)
    model.values += rng.normal(0, 0.05, model.values.shape).astype(np.float32)
    return model


@pytest.mark.parametrize(("players", "widths"), [(2, (32, 32)), (5, (64, 32)), (8, (128, 96))])
def test_numpy_and_the_core_run_the_same_network(players, widths):
    model, (start, playout) = random_model(widths), played_game(players, 1)
    chances = model.forward(whole_batch(start, playout, model.to_weights(), 0))[0]
    expected = list(sr.evaluate(start, model.to_weights()).values())
    assert chances[0] == pytest.approx(expected, abs=3e-3)  # the core rounds the weights


def test_both_kernels_give_the_same_chances():
    weights, game = Weights.load(SHIPPED_WEIGHTS), sr.Position.new(5, seed=1).game
    portable = Network(weights.values, *weights.widths, portable=True)
    assert portable.evaluate(game) == Network(weights.values, *weights.widths).evaluate(game)


def test_widening_keeps_the_function():
    model = random_model((32, 32))
    batch = whole_batch(*played_game(3, 2), model.to_weights(), 0)
    wide = model.widened((96, 64), np.random.default_rng(0))
    assert wide.forward(batch)[0] == pytest.approx(model.forward(batch)[0], abs=1e-5)


def test_the_gradient_matches_finite_differences():
    model = random_model((32, 32))
    batch = whole_batch(*played_game(3, 2), model.to_weights(), 0.7)
    model = Model(model.widths, model.values.astype(np.float64))
    gradient = Model(model.widths, np.zeros_like(model.values))
    loss = model.backpropagate(batch, gradient)
    for index in range(0, len(model.values), 23):
        model.values[index] += 1e-7
        change = model.backpropagate(batch, Model(model.widths)) - loss
        model.values[index] -= 1e-7
        assert change / 1e-7 == pytest.approx(gradient.values[index], abs=1e-3)


def test_lambda_runs_from_the_next_estimate_to_the_result():
    model, (start, playout) = random_model((32, 32)), played_game(2, 3)
    near, far = (whole_batch(start, playout, model.to_weights(), decay) for decay in (0, 1))
    # Rows are in turn order, so in a duel they swap from one sample to the next.
    assert near.targets[:3] == pytest.approx(model.forward(near)[0][1:4, ::-1], abs=3e-3)
    assert far.targets[::2, playout.game.winner] == pytest.approx(1)


def test_taking_the_luck_out_makes_the_targets_quieter():
    weights = Weights.load(SHIPPED_WEIGHTS)
    model, games = Model.from_weights(weights), [played_game(2, seed) for seed in range(40)]

    def error(luck):
        batches = [whole_batch(*game, weights, 0, luck) for game in games]
        return sum(((each.targets - model.forward(each)[0]) ** 2).sum() for each in batches)

    assert error(luck=1) < 0.9 * error(luck=0)


def test_at_the_round_limit_the_leader_is_the_target():
    start = sr.Position.new(2, rules={"round_limit": 2}, seed=1)
    playout = Playout(start.game, Seats([sr.make_bot("fuzzy:builder").policy] * 2), 1, True)
    playout.run()
    batch = whole_batch(start, playout, Weights.load(SHIPPED_WEIGHTS), 1)
    assert playout.game.winner is None
    assert batch.targets[0, playout.game.ranking[0]] == 1


def test_learning_lowers_the_loss_on_games_that_it_has_not_seen():
    def window(seed):
        filled = Window(5000)
        filled.add(GameBatch(seed, 24, 40, Weights.load(SHIPPED_WEIGHTS), ()).play()[1])
        return filled

    rng = np.random.default_rng(0)
    optimiser, seen = Optimiser(Model.untrained((32, 32), rng)), window("seen")
    unseen = window("unseen").draw(1000, rng)
    before = optimiser.step(unseen, 0)
    for _ in range(60):
        optimiser.step(seen.draw(256, rng), 0.003)
    assert optimiser.step(unseen, 0) < before - 0.03


def test_four_personalities_are_kept_out_of_training():
    held_out = {*league.SELECTION, *league.FINAL_TEST}
    assert len(held_out) == 4
    assert set(PERSONALITIES) - set(league.TRAINING) == held_out


def test_a_run_writes_weights_that_play_and_a_curve(tmp_path):
    result = sr.train(tmp_path, games=60, **QUICK)
    assert (result.games, result.done) == (60, 1)
    assert Weights.load(tmp_path / "network.weights") == result.weights
    assert len((tmp_path / "curve.csv").read_text().splitlines()) == 1 + len(result.curve) > 1
    position = sr.Position.new(seed=1)
    assert sr.evaluate(position, tmp_path / "network.weights") != sr.evaluate(position)
    with pytest.raises(sr.InputError, match="another `seed`"):
        sr.train(tmp_path, games=90, seed=1, **QUICK)
    with pytest.raises(sr.InputError, match="another `widths`"):
        sr.train(tmp_path, games=90, widths=(64, 64), **QUICK)

    (tmp_path / "network.weights").unlink()  # as if the disk had filled after the checkpoint
    sr.train(tmp_path, games=60, **QUICK)
    assert Weights.load(tmp_path / "network.weights") == result.weights


def test_the_command_s_curve_has_intervals(tmp_path):
    options = ["--out", str(tmp_path), "--games=8", "--nodes=40", "--workers=1"]
    assert re.search(r"\d+% \(\d+-\d+\)", CliRunner().invoke(main, ["train", *options]).stderr)


def test_a_rival_takes_seats_and_belongs_to_the_run(tmp_path):
    shipped, rival = Weights.load(SHIPPED_WEIGHTS), THIRD / "shipped.weights"
    one, other = (
        GameBatch("1", 12, 40, shipped, (), (each,)).play()[1]
        for each in (shipped, Weights.load(rival))
    )
    assert not np.array_equal(one.targets, other.targets)
    sr.train(tmp_path, games=2, rivals=[rival], **QUICK)
    with pytest.raises(sr.InputError, match="another `rivals`"):
        sr.train(tmp_path, games=4, **QUICK)


def test_the_winning_team_s_members_share_a_target_of_one():
    start = sr.Position.new(4, rules={"teams": 2}, seed=1)
    playout = Playout(start.game, Seats([sr.make_bot("fuzzy:hunter").policy] * 4), 1, True)
    playout.run()
    first = whole_batch(start, playout, Weights.load(SHIPPED_WEIGHTS), decay=1).targets[0]
    winners = [
        start.players.index(name) for name in sr.Position(start.lineup, playout.game).winners
    ]
    assert first[winners].sum() == pytest.approx(1) == first.sum()
    assert first[winners].min() > 0


def test_a_killed_run_resumes(tmp_path):
    options = ["--out", str(tmp_path), "--nodes", "40", "--workers", "1", "--json"]
    command = [sys.executable, "-m", "searchrisk", "train", *options]
    with subprocess.Popen(command) as run:
        while run.poll() is None and not (tmp_path / "checkpoint").exists():
            time.sleep(0.05)
        with pytest.raises(sr.InputError, match="in use by another training run"):
            sr.train(tmp_path, games=1, **QUICK)
        os.kill(run.pid, signal.SIGKILL)
    before, optimiser = load_checkpoint(tmp_path / "checkpoint")
    games = before.games + 10
    resumed = subprocess.run([*command, "--games", str(games)], capture_output=True, check=True)
    assert json.loads(resumed.stdout)["games"] == games
    assert load_checkpoint(tmp_path / "checkpoint")[1].adam.steps > optimiser.adam.steps > 0


def test_adapting_starts_from_the_shipped_network(tmp_path):
    sr.match(["expert", "fuzzy:turtle"], 4, nodes=40, seed=1, workers=1, record=tmp_path / "games")
    shipped = Model.from_weights(Weights.load(SHIPPED_WEIGHTS)).values
    for name, options in {
        "records": {"games_from": tmp_path / "games"},
        "bot": {"opponents": ["fuzzy:turtle"], "players": 2},
        "self": {"self_play": True, "players": 2},
    }.items():
        adapted = Model.from_weights(
            sr.train(tmp_path / name, games=20, **QUICK, **options).weights
        )
        assert 0 < np.abs(adapted.values - shipped).max() < 0.2


def test_training_leaves_other_files_alone(tmp_path):
    (tmp_path / "network.weights").write_text("mine")
    with pytest.raises(sr.InputError, match="already exists"):
        sr.train(tmp_path, games=1, **QUICK)
    assert (tmp_path / "network.weights").read_text() == "mine"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "reads up to version 2, not 3"),
        ({"format": "other"}, "its format is 'other'"),
        ({"crc32": 1}, "checksum"),
        ({"widths": [32, 96]}, "do not fit"),
        ({"widths": [5, -1]}, "width must be"),
        ({"player_inputs": ["luck"]}, "other inputs"),
    ],
)
def test_a_weights_file_is_checked_on_load(change, message):
    file = msgspec.msgpack.decode(SHIPPED_WEIGHTS.read_bytes()) | change
    with pytest.raises(sr.InputError, match=message):
        Weights.from_bytes(msgspec.msgpack.encode(file))


def test_cut_files_and_weights_that_are_not_numbers_are_refused():
    model = random_model((32, 32))
    model.values[5] = np.nan
    for data in (SHIPPED_WEIGHTS.read_bytes()[:-9], b"", model.to_weights().to_bytes()):
        with pytest.raises(sr.InputError, match="not a usable weights file"):
            Weights.from_bytes(data)


@pytest.mark.parametrize("file", [FIRST_RELEASE / "network.weights", THIRD / "shipped.weights"])
def test_weights_with_fewer_inputs_open_whole(file):
    stored, weights = msgspec.msgpack.decode(file.read_bytes()), Weights.load(file)
    layers, known = Model.from_weights(weights).layers, len(stored["player_inputs"])
    kept = layers._replace(
        player=layers.player[:known],
        table=layers.table[: len(stored["table_inputs"])],
        context=layers.context[: weights.widths[0]],
        direct=layers.direct[:known],
    )
    assert (weights.sharpness, weights.favours_engine) == (1.15, True)
    assert b"".join(layer.tobytes() for layer in kept) == stored["values"]
    assert layers.player[known:].size
    assert not layers.player[known:].any()
    assert not layers.direct[known:].any()


def test_a_run_of_the_first_release_resumes(tmp_path):
    shutil.copytree(FIRST_RELEASE, tmp_path, dirs_exist_ok=True)
    before, optimiser = load_checkpoint(tmp_path / "checkpoint")
    assert before.weights == Weights.load(FIRST_RELEASE / "network.weights")
    assert optimiser.adam.variance.any()
    for games in (10, 14):
        after = sr.train(tmp_path, games=games, weights=SHIPPED_WEIGHTS, **QUICK)
        assert (after.games, after.weights.widths) == (games, (32, 32))
        assert after.curve[0] == before.curve[0]


def test_a_run_of_the_third_release_resumes(tmp_path):
    shutil.copytree(THIRD / "run", tmp_path, dirs_exist_ok=True)
    before, optimiser = load_checkpoint(tmp_path / "checkpoint")
    assert before.weights == Weights.load(THIRD / "run" / "network.weights")
    after = sr.train(tmp_path, games=before.games + 4, **QUICK)
    assert (after.games, after.curve[0]) == (before.games + 4, before.curve[0])
    assert load_checkpoint(tmp_path / "checkpoint")[1].adam.steps > optimiser.adam.steps > 0


def test_a_run_that_began_with_the_third_release_s_default_nodes_resumes_with_today_s(tmp_path):
    sr.train(tmp_path, games=2, **QUICK | {"nodes": 250})
    usual = {name: value for name, value in QUICK.items() if name != "nodes"}
    assert sr.train(tmp_path, games=4, **usual).games == 4


def test_it_learns_from_a_record_that_leaves_its_cards_unknown():
    start, bots = sr.Position.new(3, seed=1), [sr.make_bot("fuzzy:builder")] * 3
    steps = sr.play_game(
        start, dict(zip(start.players, bots, strict=True)), 1, keep_steps=True
    ).steps
    assert "trade" in [step.move["type"] for step in steps]
    record = sr.Record(start, steps=[msgspec.structs.replace(step, card=None) for step in steps])
    batch = GameBatch("seed", 0, 40, Weights.load(SHIPPED_WEIGHTS), (), records=(record,))
    assert len(batch.play()[1].counts) > 10
