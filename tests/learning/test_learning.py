import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import msgspec
import numpy as np
import pytest

import searchrisk as sr
from searchrisk._core.eval.network import SHARPNESS
from searchrisk._core.players.playout import Playout, Seats
from searchrisk._core.tools.targets import draw_samples
from searchrisk.evaluation import SHIPPED_WEIGHTS, Weights
from searchrisk.fuzzy import PERSONALITIES
from searchrisk.learning import league
from searchrisk.learning.games import GameBatch
from searchrisk.learning.model import Adam, Model
from searchrisk.learning.progress import load_checkpoint
from searchrisk.learning.samples import HAS_ENGINE, IS_ENGINE, Batch, Samples, Window

QUICK = {"nodes": 40, "workers": 1}
FIRST_RELEASE = Path(__file__).parents[1] / "stored" / "run-0.1.0"


def played_game(players, seed):
    start = sr.Position.new(players, seed=seed)
    playout = Playout(start.game, Seats([sr.make_bot("fuzzy:builder").policy] * players), 1, True)
    playout.run()
    return start, playout


def whole_batch(start, playout, weights, decay):
    """The game's samples, up to the first elimination."""
    lessons = draw_samples(start.game, playout.log, 0, weights.network(), decay, 10**6, 0)
    samples, players = Samples.join([lessons]), len(start.players)
    count = int((samples.counts == players).sum())
    rows = samples.rows[: count * players].reshape(count, players, -1).copy()
    targets = samples.targets[: count * players, 1].reshape(count, players)
    batch = Batch(samples.tables[:count].copy(), rows, targets)
    batch.tables[:, HAS_ENGINE] = batch.rows[:, :, IS_ENGINE] = 0
    return batch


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
    sharpened = chances[0] ** SHARPNESS
    assert sharpened / sharpened.sum() == pytest.approx(expected, abs=1e-5)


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
    assert near.targets[:-1] == pytest.approx(model.forward(near)[0][1:, ::-1], abs=1e-5)
    assert far.targets[::2, playout.game.winner] == pytest.approx(1)


def test_learning_lowers_the_loss_on_games_that_it_has_not_seen():
    def window(seed):
        filled = Window(5000)
        filled.add(GameBatch(seed, 24, 40, Weights.load(SHIPPED_WEIGHTS), ()).play()[1])
        return filled

    rng = np.random.default_rng(0)
    optimiser, seen = Adam(Model.untrained((32, 32), rng)), window("seen")
    unseen = window("unseen").draw(1000, rng)
    before = optimiser.step(unseen, 0)
    for _ in range(60):
        optimiser.step(seen.draw(256, rng), 0.003)
    assert optimiser.step(unseen, 0) < before - 0.15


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
    assert load_checkpoint(tmp_path / "checkpoint")[1].steps > optimiser.steps > 0


def test_adapting_starts_from_the_shipped_network(tmp_path):
    sr.match(["expert", "fuzzy:turtle"], 4, nodes=40, seed=1, workers=1, record=tmp_path / "games")
    shipped = Model.from_weights(Weights.load(SHIPPED_WEIGHTS)).values
    for name, options in {
        "records": {"games_from": tmp_path / "games"},
        "bot": {"opponents": ["fuzzy:turtle"], "players": 2},
    }.items():
        adapted = Model.from_weights(
            sr.train(tmp_path / name, games=20, **QUICK, **options).weights
        )
        assert 0 < np.abs(adapted.values - shipped).max() < 0.05


def test_training_leaves_other_files_alone(tmp_path):
    (tmp_path / "network.weights").write_text("mine")
    with pytest.raises(sr.InputError, match="already exists"):
        sr.train(tmp_path, games=1, **QUICK)
    assert (tmp_path / "network.weights").read_text() == "mine"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "reads version 1, not 2"),
        ({"format": "other"}, "its format is 'other'"),
        ({"crc32": 1}, "checksum"),
        ({"widths": [32, 96]}, "do not fit"),
        ({"widths": [5, -1]}, "multiple of 32"),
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


def test_weights_with_fewer_inputs_open_whole():
    stored = msgspec.msgpack.decode((FIRST_RELEASE / "network.weights").read_bytes())
    layers = Model.from_weights(Weights.load(FIRST_RELEASE / "network.weights")).layers
    known = len(stored["player_inputs"])
    kept = layers._replace(player=layers.player[:known], direct=layers.direct[:known])
    assert b"".join(layer.tobytes() for layer in kept) == stored["values"]
    assert layers.player[known:].size
    assert not layers.player[known:].any()
    assert not layers.direct[known:].any()


def test_a_run_of_the_first_release_resumes(tmp_path):
    shutil.copytree(FIRST_RELEASE, tmp_path, dirs_exist_ok=True)
    before, optimiser = load_checkpoint(tmp_path / "checkpoint")
    assert before.weights == Weights.load(FIRST_RELEASE / "network.weights")
    assert optimiser.variance.any()
    for games in (10, 14):
        after = sr.train(tmp_path, games=games, weights=SHIPPED_WEIGHTS, **QUICK)
        assert (after.games, after.weights.widths) == (games, (32, 32))
        assert after.curve[0] == before.curve[0]


def test_it_learns_from_a_record_that_leaves_its_cards_unknown():
    start, bots = sr.Position.new(3, seed=1), [sr.make_bot("fuzzy:builder")] * 3
    steps = sr.play_game(
        start, dict(zip(start.players, bots, strict=True)), 1, keep_steps=True
    ).steps
    assert "trade" in [step.move["type"] for step in steps]
    record = sr.Record(start, steps=[msgspec.structs.replace(step, card=None) for step in steps])
    batch = GameBatch("seed", 0, 40, Weights.load(SHIPPED_WEIGHTS), (), records=(record,))
    assert len(batch.play()[1].counts) > 10
