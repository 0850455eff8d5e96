"""Trains the move filter, and writes searchrisk/search/filter.weights: python bench/train_filter.py

Positions come from the engine's own games, under the rules and maps that the evaluator trains on.
A long search values each first move there, and the filter learns a softmax over those values.
"""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from numpy.typing import NDArray
from searchrisk._core.search.filter import FILTER_INPUTS, FILTER_UNITS, OptionKind
from searchrisk._core.tools.filter_lessons import lessons

import searchrisk as sr
from searchrisk._core.advice.adviser import Adviser
from searchrisk._plumbing.adam import Adam, Floats
from searchrisk._plumbing.workers import Workers
from searchrisk.evaluation import load_evaluator
from searchrisk.learning.league import draw_start

WEIGHTS = Path(sr.__file__).parent / "search" / "filter.weights"
KINDS = int(OptionKind.OPTION_KINDS)
SIZES = (FILTER_INPUTS * FILTER_UNITS, FILTER_UNITS, FILTER_UNITS, 1)  # of one kind's weights
POSITIONS_A_GAME = 40
LARGEST_MAP = 100
TEMPERATURE = 0.012  # in log odds: a move that is so much worse is a third as likely
DECISIONS_A_STEP = 256
# The teaching search leans little on the filter, which would otherwise confirm itself.
OPEN_MIND = {"filter_trust": 0.5, "prior_power": 0.25, "crowding": 0.5, "kill_prior": 1.0}


class Decision(NamedTuple):
    """Stopping, where that is a move, is the last option, and is of no kind."""

    kinds: NDArray[np.intp]
    inputs: Floats
    targets: Floats


def positions_of_game(chance: random.Random) -> Iterator[sr.Position]:
    start = draw_start(chance)
    while len(start.map.territories) > LARGEST_MAP:
        start = draw_start(chance)
    if chance.random() < 0.4:
        start = sr.Position.new(chance.choice((2, 3, 4, 4, 5, 6)), seed=chance.getrandbits(32))
    seated = (name for name in start.players if name not in start.lineup.neutral)
    bots = dict.fromkeys(seated, sr.make_bot("expert:turn_nodes=300"))
    steps = sr.play_game(start, bots, chance.getrandbits(32), keep_steps=True).steps[:1500]
    picked = set(chance.sample(range(len(steps)), min(POSITIONS_A_GAME, len(steps))))
    for index, position in enumerate(sr.Record(start, steps=steps).positions()):
        if index in picked and 0.01 < sr.evaluate(position)[position.to_move] < 0.99:
            yield position


def decisions_of_game(seed: int, nodes: int = 2500) -> list[Decision]:
    adviser, decisions = Adviser().configure(load_evaluator(), params=OPEN_MIND), []
    for position in positions_of_game(random.Random(seed)):
        options, stopping = lessons(adviser, position.game, nodes)
        options = [each for each in options if each[0] == OptionKind.CAMPAIGN or each[2] > -np.inf]
        if np.isfinite(stopping):
            options.append((KINDS, bytes(4 * FILTER_INPUTS), stopping))
        if len(options) > 1:
            kinds, inputs, values = zip(*options, strict=True)
            liking = np.exp((np.array(values) - max(*values, -1e9)) / TEMPERATURE)
            rows = np.frombuffer(b"".join(inputs), np.float32).reshape(len(kinds), -1)
            if liking.sum() > 0:
                decisions.append(Decision(np.array(kinds), rows, np.float32(liking / liking.sum())))
    return decisions


def parts(weights: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    hidden, bias, output, offset = np.split(weights, np.cumsum(SIZES)[:-1])
    return hidden.reshape(FILTER_INPUTS, FILTER_UNITS), bias, output, offset


def loss_and_gradient(weights: Floats, batch: list[Decision]) -> tuple[float, Floats]:
    kinds, inputs, targets = map(np.concatenate, zip(*batch, strict=True))
    owners = np.repeat(np.arange(len(batch)), [len(each.kinds) for each in batch])
    logits, gradient, units = np.zeros(len(kinds), np.float32), np.zeros_like(weights), []
    for kind in range(KINDS):
        hidden, bias, output, offset = parts(weights[kind])
        units.append(np.maximum(inputs[kinds == kind] @ hidden + bias, 0))
        logits[kinds == kind] = units[kind] @ output + offset
    odds = np.exp(np.clip(logits, -30, 30))
    chances = odds / np.bincount(owners, odds)[owners]
    for kind in range(KINDS):
        errors = np.float32(chances - targets)[kinds == kind] / len(batch)
        inner = np.outer(errors, parts(weights[kind])[2]) * (units[kind] > 0)
        slopes = inputs[kinds == kind].T @ inner, inner.sum(0), errors @ units[kind], errors.sum()
        gradient[kind] = np.concatenate([np.ravel(each) for each in slopes])
    return -float(targets @ np.log(chances)) / len(batch), gradient


def fit(decisions: list[Decision], steps: int, seed: int) -> Floats:
    chance, held_out, taught = random.Random(seed), decisions[:2000], decisions[2000:]
    weights = np.random.default_rng(seed).normal(0, 0.25, (KINDS, sum(SIZES))).astype(np.float32)
    adam = Adam(weights.size, 0.1, 0.01)
    for step in range(steps):
        _, gradient = loss_and_gradient(weights, chance.sample(taught, DECISIONS_A_STEP))
        direction = adam.direction(gradient.ravel()).reshape(weights.shape)
        weights -= 0.015 * (1 - step / steps) * (direction + 0.02 * weights)
        if (step + 1) % (steps // 5) == 0:
            click.echo(f"loss on unseen games: {loss_and_gradient(weights, held_out)[0]:.3f}")
    return weights


@click.command(help=__doc__)
@click.option("--games", default=1500, show_default=True)
@click.option("--steps", default=4000, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--workers", default=2, show_default=True)
def main(games: int, steps: int, seed: int, workers: int) -> None:
    with Workers(workers) as pool:
        played = pool.map(decisions_of_game, range(seed * games, (seed + 1) * games))
        decisions = [each for game in played for each in game]
    click.echo(f"{len(decisions)} decisions")
    WEIGHTS.write_bytes(fit(decisions, steps, seed).astype("<f4").tobytes())


if __name__ == "__main__":
    main()
