"""How steady the advice is, as in docs/advice.md: python bench/advice_check.py"""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import click
import numpy as np

import searchrisk as sr
from searchrisk._plumbing.workers import Workers
from searchrisk.benchmark import reordered
from searchrisk.fuzzy import PERSONALITIES

NODES = 300_000
HELD = "an alternative's margin held"
LISTED = 5  # alternatives that the command line shows


def open_positions(count: int, seed: int) -> Iterator[sr.Position]:
    """One from each of many games between personalities, where the mover has a real chance."""
    chance = random.Random(seed)
    while count:
        start = sr.Position.new(chance.choice((2, 3, 4, 4, 5, 6)), seed=chance.getrandbits(32))
        bots = {
            name: sr.make_bot(f"fuzzy:{chance.choice(PERSONALITIES)}") for name in start.players
        }
        steps = sr.play_game(start, bots, chance.getrandbits(32), keep_steps=True).steps
        position = chance.choice(list(sr.Record(start, steps=steps).positions()))
        if position.phase != "over" and 0.05 < sr.evaluate(position)[position.to_move] < 0.95:
            count -= 1
            yield position


def changes(position: sr.Position) -> dict[str, float]:
    """In the mover's chance, between searches that ought to agree.

    All hands are shown, or the next player's search would know other cards than the mover's.
    """
    position = sr.Position.from_dict(position.to_dict() | {"revealed": list(position.players)})
    player, found = position.to_move, sr.best_move(position, nodes=NODES)

    def chance(other: sr.Position, nodes: int = NODES) -> float:
        if other.phase == "over":
            return float(other.ranking[0] == player)
        return sr.best_move(other, nodes=nodes).win_probability[player]

    def after(move: sr.Move) -> sr.Position:
        return position.outcomes(move)[0][1]

    value = found.win_probability[player]
    rows = {
        "one half as long again": chance(position, NODES * 3 // 2) - value,
        "another order of territories": chance(reordered(position, 1)) - value,
    }
    calm = [each for each in found.alternatives[: LISTED + 1] if each["move"]["type"] != "attack"]
    if calm and calm[0]["move"] == found.move:
        rows["after the advised move"] = chance(after(calm.pop(0)["move"])) - value
    if calm:
        other = random.Random(position.game.key).choice(calm)
        rows["after an alternative"] = chance(after(other["move"])) - other["value"]
        rows[HELD] = abs(rows["after an alternative"]) <= other["margin"]
    return rows


def margins(position: sr.Position) -> tuple[float, bool]:
    short, long = (sr.best_move(position, time=seconds) for seconds in (0.25, 2))
    change = long.turns[0]["value"] - short.turns[0]["value"]
    return short.margin, abs(change) <= short.margin


@dataclass(frozen=True)
class Check:
    positions: int
    seed: int
    workers: int

    def steadiness(self) -> None:
        found = self._map(changes)
        held = [rows.pop(HELD) for rows in found if HELD in rows]
        click.echo(f"{HELD}: {sum(held)} of {len(held)}")
        for name in sorted(set().union(*found)):
            points = 100 * np.array([rows[name] for rows in found if name in rows])
            click.echo(
                f"{name}: mean {np.abs(points).mean():.1f}, one in twenty "
                f"{np.quantile(np.abs(points), 0.95):.1f}, bias {-points.mean():+.1f}, "
                f"of {len(points)}"
            )

    def margins(self) -> None:
        widths, held = zip(*self._map(margins), strict=True)
        click.echo(f"mean margin {100 * np.mean(widths):.1f}, held {sum(held)} of {len(held)}")

    def _map(self, measure: Callable[[sr.Position], Any]) -> list[Any]:
        with Workers(self.workers) as pool:
            return list(pool.map(measure, open_positions(self.positions, self.seed)))


FIGURES = ("steadiness", "margins")


@click.command(help=__doc__)
@click.argument("figures", nargs=-1, type=click.Choice(FIGURES))
@click.option("--positions", default=60, show_default=True)
@click.option("--seed", default=2027, show_default=True)
@click.option("--workers", default=2, show_default=True)
def main(figures: tuple[str, ...], **options: Any) -> None:
    for name in figures or FIGURES:
        getattr(Check(**options), name)()


if __name__ == "__main__":
    main()
