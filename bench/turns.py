"""Scores advice on frozen turns, against long rollouts: python -m bench.turns 0.01 0.1 ...

bench/turns.jsonl.gz holds positions at the start of a turn, each with the rolled-out value of every
opening that some advice has chosen there. An opening is a plan to the end of its attack. One that
is new is rolled out and added to the file, so a change is soon scored.
"""

import functools
import gzip
import json
from pathlib import Path
from typing import Any, TypedDict

import click
import numpy as np

import searchrisk as sr
from bench.tune import turn_starts
from searchrisk._core.advice.report import roll_out
from searchrisk._plumbing.workers import Workers
from searchrisk.bots.program import ProgramBot
from searchrisk.search import Limits
from searchrisk.search.analysis import borrowed_adviser
from searchrisk.search.openings import read_opening

FROZEN = Path(__file__).with_name("turns.jsonl.gz")
POSITIONS, SEED = 200, 2042
GAMES, ROUNDS = 80, 2


class Entry(TypedDict):
    position: dict[str, Any]
    values: dict[str, list[float]]  # by opening, its mean in each half of the games


def opening_of(position: sr.Position, plan: list[sr.Move]) -> list[sr.Move]:
    """Without its fortification, and only as far as some luck makes the moves legal."""
    moves = [move for move in plan if move["type"] not in ("fortify", "end_turn")]
    while True:
        try:
            return read_opening(position, moves).moves
        except sr.InputError:
            moves = moves[:-1]


def advised(position: sr.Position, seconds: float, rival: str | None) -> list[sr.Move]:
    if rival is None:
        return sr.best_move(position, time=seconds).plan
    plan: list[sr.Move] = _program(rival).ask({"position": position.to_dict(), "time": seconds})[
        "plan"
    ]
    return plan


@functools.cache
def _program(spec: str) -> ProgramBot:
    bot = sr.make_bot(spec, Limits())
    if not isinstance(bot, ProgramBot):
        raise click.BadParameter("give cmd:COMMAND", param_hint="--rival")
    return bot


def score(advisers: list[tuple[float, str | None]], entry: Entry) -> tuple[Entry, list[str]]:
    """The entry with any new openings, and each adviser's opening."""
    position, chosen = sr.Position.from_dict(entry["position"]), []
    for seconds, rival in advisers:
        moves = opening_of(position, advised(position, seconds, rival))
        chosen.append(json.dumps(moves))
        if chosen[-1] not in entry["values"]:
            with borrowed_adviser(None) as adviser:
                steps = [read_opening(position, moves).steps]
                games = roll_out(adviser, position.game, steps, ROUNDS, SEED, range(GAMES))
            entry["values"][chosen[-1]] = np.reshape(games, (2, -1)).mean(1).round(5).tolist()
    return entry, chosen


def losses(entry: Entry, chosen: list[str]) -> list[float]:
    """Each half of the games picks the best for the other, since its own best was partly lucky."""
    halves = np.array(list(entry["values"].values())).T
    best = halves[[0, 1], halves.argmax(axis=1)[::-1]].mean()
    return [100 * (best - np.mean(entry["values"][opening])) for opening in chosen]


def load_entries() -> list[Entry]:
    if FROZEN.exists():
        return list(map(json.loads, gzip.decompress(FROZEN.read_bytes()).splitlines()))
    starts = list(turn_starts(5 * POSITIONS, SEED))[::5]
    return [Entry(position=each.seen_by(each.to_move).to_dict(), values={}) for each in starts]


@click.command(help=__doc__)
@click.argument("times", nargs=-1, type=float, required=True)
@click.option("--rival", help="A program whose advice is scored too, as cmd:COMMAND.")
@click.option("--rival-time", "rival_times", multiple=True, type=float, default=(0.3, 1.0))
@click.option("--workers", default=2, show_default=True)
def main(
    times: tuple[float, ...], rival: str | None, rival_times: tuple[float, ...], workers: int
) -> None:
    advisers: list[tuple[float, str | None]] = [(seconds, None) for seconds in times]
    advisers += [(seconds, rival) for seconds in rival_times if rival]
    with Workers(workers) as pool:
        scored = list(pool.map(functools.partial(score, advisers), load_entries()))
    lines = "\n".join(json.dumps(entry) for entry, _ in scored)
    FROZEN.write_bytes(gzip.compress(lines.encode(), mtime=0))
    columns = np.array([losses(*each) for each in scored]).T
    for (seconds, program), column in zip(advisers, columns, strict=True):
        error = (column - columns[0]).std(ddof=1) / len(column) ** 0.5
        click.echo(
            f"{'the rival, ' * bool(program)}{seconds} s: loses {column.mean():.2f} points; "
            f"its gap to the first has a standard error of {error:.2f}"
        )


if __name__ == "__main__":
    main()
