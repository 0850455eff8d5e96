"""Tunes the numbers in search/params.pyx by SPSA: python bench/tune.py NAME...

Each trial plays one turn twice with the same dice, with every named number nudged up or down at
random, and then the other way. A turn scores the evaluator's chance where it ends, less its luck
and a price for its time. So this tunes the search of a turn; only matches can tune the rollouts.
"""

import math
import random
import time
from collections.abc import Iterator

import click
import numpy as np

import searchrisk as sr
from searchrisk._core.eval.luck import LuckMeter
from searchrisk._core.players.engine import Engine
from searchrisk._core.search.params import PARAMS
from searchrisk.evaluation import load_evaluator
from searchrisk.positions.moves import ATTACK

NUDGE = 0.4  # of a number's logarithm
LARGEST_GAP = 25  # points; a larger one is nearly all dice
TRIALS_A_STEP = 1500


def turn_starts(count: int, seed: int) -> Iterator[sr.Position]:
    """From the engine's own games, where the mover has a real chance."""
    chance, bot = random.Random(seed), sr.make_bot("expert:turn_nodes=150")
    while count > 0:
        players = chance.choice((2, 3, 4, 4, 4, 4, 6))
        start = sr.Position.new(players, rules={"round_limit": 25}, seed=chance.getrandbits(32))
        game = sr.play_game(start, dict.fromkeys(start.players, bot), count, keep_steps=True)
        starts = {
            (each.round, each.to_move): each
            for each in reversed(list(sr.Record(start, steps=game.steps).positions()))
            if each.phase == "place"
        }
        open_ones = [
            each for each in starts.values() if 0.03 < sr.evaluate(each)[each.to_move] < 0.97
        ]
        picked = chance.sample(open_ones, min(len(open_ones), 15, count))
        count -= len(picked)
        yield from picked


def play_turn(
    engine: Engine, meter: LuckMeter, start: sr.Position, dice: int
) -> tuple[float, float]:
    """The mover's chance in points, and the milliseconds that the engine took."""
    game, mover, luck, seconds = start.game, start.game.mover, 0.0, 0.0
    while game.mover == mover and sr.Position(start.lineup, game).phase != "over":
        began = time.thread_time()
        move = engine.move(game, 0)
        seconds += time.thread_time() - began
        stack, defenders, _ = game.play(move, dice)[1]
        if move[0] == ATTACK:
            luck, dice = luck + meter.luck_of(game, move, stack, defenders, None)[mover], dice + 1
        game = game.replay(move, stack, defenders, None)
    return 100 * (load_evaluator().evaluate(game)[mover] - luck), 1000 * seconds


@click.command(help=__doc__)
@click.argument("names", nargs=-1, required=True, type=click.Choice(list(PARAMS)))
@click.option("--turn-nodes", default=250, show_default=True)
@click.option("--price", default=0.6, show_default=True, help="Points for a millisecond.")
@click.option("--steps", default=30, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(names: tuple[str, ...], turn_nodes: int, price: float, steps: int, seed: int) -> None:
    chance, engine, meter = random.Random(seed), Engine(), LuckMeter(load_evaluator())
    starts = list(turn_starts(4000, seed))
    logs = np.log([PARAMS[name][0] for name in names])
    least, most = (np.log([max(PARAMS[name][at], 1e-3) for name in names]) for at in (1, 2))
    for step in range(steps):
        slopes = []
        for start in chance.sample(starts, TRIALS_A_STEP):
            signs, dice = np.array(chance.choices((-1, 1), k=len(names))), chance.getrandbits(62)
            results = []
            for nudge in (NUDGE * signs, -NUDGE * signs):
                params = dict(
                    zip(names, np.exp(np.clip(logs + nudge, least, most)).round(6), strict=True)
                )
                engine.configure(load_evaluator(), turn_nodes=turn_nodes, params=params)
                results.append(play_turn(engine, meter, start, dice))
            points, milliseconds = np.subtract(*results)
            slopes.append(
                signs * (np.clip(points, -LARGEST_GAP, LARGEST_GAP) - price * milliseconds)
            )
        scores = np.mean(slopes, 0) / np.std(slopes, 0) * math.sqrt(len(slopes))
        logs = np.clip(logs + 0.12 * (1 - step / steps) * np.clip(scores, -3, 3), least, most)
        click.echo(
            ",".join(f"{name}={value:.3g}" for name, value in zip(names, np.exp(logs), strict=True))
        )


if __name__ == "__main__":
    main()
