"""A chart of the players' chances over a game."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from searchrisk.drawing.palette import Style
from searchrisk.drawing.rendering import render, shortened

LEFT, TOP, PLOT_WIDTH, PLOT_HEIGHT = 48, 40, 836, 280
MOST_DETAILED_TURNS, MOST_DRAWN_TURNS = 20, 80
MOST_TICKS = 20


class Mark(NamedTuple):
    """A numbered spot on a player's line. It links to the element with the id `fault-NUMBER`."""

    player: str
    step: int
    title: str


def chances_svg(
    chances: Mapping[str, Sequence[float]],
    rounds: Sequence[int],
    turns: Sequence[int],
    styles: Mapping[str, Style],
    marks: Sequence[Mark] = (),
) -> str:
    """`chances` has a value, and `rounds` the round, for each position.

    Rounds are equally wide. A longer game is drawn only where `turns` start, or even rounds.
    """
    numbers, starts = np.unique(rounds, return_index=True)
    edges = np.linspace(LEFT, LEFT + PLOT_WIDTH, len(starts) + 1)
    xs = np.interp(range(len(rounds)), [*starts, max(len(rounds) - 1, starts[-1] + 1)], edges)
    ys = {player: TOP + PLOT_HEIGHT * (1 - np.array(line)) for player, line in chances.items()}
    drawn = range(len(rounds)) if len(turns) <= MOST_DETAILED_TURNS else turns
    if len(turns) > MOST_DRAWN_TURNS:
        drawn = starts.tolist()
    steps = sorted({*drawn, len(rounds) - 1, *(mark.step for mark in marks)})
    lines = [
        {
            "name": shortened(player, 11),
            "style": styles[player],
            "points": " ".join(f"{xs[step]:.1f},{ys[player][step]:.1f}" for step in steps),
        }
        for player in chances
    ]
    every = next(
        n * 10**k for k in range(7) for n in (1, 2, 5) if n * 10**k * MOST_TICKS >= len(starts)
    )
    spots = [complex(xs[mark.step], ys[mark.player][mark.step]) for mark in marks]
    return render(
        "chances.svg",
        box={"left": LEFT, "top": TOP, "width": PLOT_WIDTH, "height": PLOT_HEIGHT},
        lines=lines,
        ticks=[(edge, n) for edge, n in zip(edges, numbers, strict=False) if n % every == 0],
        marks=_flags(marks, spots, styles),
    )


def _flags(
    marks: Sequence[Mark], spots: Sequence[complex], styles: Mapping[str, Style]
) -> list[dict[str, Any]]:
    """Each mark's number, moved off its spot until it covers no other."""
    flags: list[dict[str, Any]] = []
    for mark, spot in zip(marks, spots, strict=True):
        places = (
            spot + 12j * ring * -(1j ** (turn / 2)) for ring in range(2, 30) for turn in range(8)
        )
        free = (at for at in places if all(abs(at - flag["at"]) >= 23 for flag in flags))
        at = next(filter(_is_on_plot, free), spot)
        flags.append({"spot": spot, "at": at, "style": styles[mark.player], "title": mark.title})
    return flags


def _is_on_plot(point: complex) -> bool:
    return 0 < point.real - LEFT < PLOT_WIDTH and 0 < point.imag - TOP < PLOT_HEIGHT - 10
