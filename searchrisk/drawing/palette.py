"""How each player is drawn.

The colours are Okabe and Ito's, which colour-blind people can tell apart. Each player also has a
shape and a line pattern, so no picture rests on colour alone.
"""

import string
from collections.abc import Collection, Sequence
from typing import NamedTuple

from searchrisk._plumbing.names import Names
from searchrisk.maps import Map

INK, PAPER = "#1c2430", "#ffffff"


class Colour(NamedTuple):
    fill: str
    text: str  # legible on the fill
    line: str  # legible on white


class Style(NamedTuple):
    fill: str
    text: str
    line: str
    shape: str  # an SVG path around (0, 0), about 30 across
    dashes: str


COLOURS = {
    "red": Colour("#d55e00", PAPER, "#d55e00"),
    "blue": Colour("#0072b2", PAPER, "#0072b2"),
    "green": Colour("#009e73", PAPER, "#009e73"),
    "yellow": Colour("#f0e442", INK, "#bfae00"),
    "black": Colour("#222222", PAPER, "#222222"),
    "pink": Colour("#cc79a7", INK, "#cc79a7"),
    "orange": Colour("#e69f00", INK, "#e69f00"),
    "white": Colour("#ffffff", INK, "#8a94a0"),
}
# For players who are named after these, as those of a screenshot may be.
OTHER_COLOURS = {
    "magenta": Colour("#b5179e", PAPER, "#b5179e"),
    "cyan": Colour("#56d4e9", INK, "#1ba8c0"),
    "brown": Colour("#7a4e24", PAPER, "#7a4e24"),
    "grey": Colour("#6b7280", PAPER, "#6b7280"),
}
NEUTRAL = Colour("#b8bec6", INK, "#8a94a0")
LANDS = ("#f1e3b4", "#f3cdb9", "#c9dcf0", "#e6d2bb", "#cfe5c3", "#e2d0ea", "#c5e5e0", "#f2d3dc")

_NAMES = Names("colour", [*COLOURS, *OTHER_COLOURS], {"purple": "pink", "violet": "pink"})
_SHAPES = (
    "M-15 0a15 15 0 1 0 30 0a15 15 0 1 0-30 0z",
    "M-13-13h26v26h-26z",
    "M-17 0l8-14h18l8 14l-8 14h-18z",
    "M0-18l18 18l-18 18l-18-18z",
    "M-14-13h28v17l-14 13l-14-13z",
    "M0-17l16 12l-6 19h-20l-6-19z",
    "M-14-14h16q12 0 12 12v16h-16q-12 0-12-12z",
    "M-11-13h22l6 26h-34z",
)
_DASHES = ("none", "none", "9 3", "none", "2 3", "9 3 2 3", "5 3", "14 4")


def land_colours(board: Map) -> list[str]:
    """A tint for each continent, unlike its neighbours' as far as there are enough."""
    tints: dict[int, str] = {}  # by territory
    for number, continent in enumerate(board.continents):
        taken = {
            tints.get(there) for here in continent.territories for there in board.borders[here]
        }
        turn = number % len(LANDS)
        tint = min(LANDS[turn:] + LANDS[:turn], key=taken.__contains__)
        tints |= dict.fromkeys(continent.territories, tint)
    return [tints[continent.territories[0]] for continent in board.continents]


def team_letters(teams: Sequence[Sequence[str]]) -> dict[str, str]:
    """What marks the tokens of each player who is in a team."""
    lettered = zip(string.ascii_uppercase, teams, strict=False)
    return {player: letter for letter, team in lettered for player in team}


def player_styles(players: Sequence[str], neutral: Collection[str] = ()) -> dict[str, Style]:
    """A player named after a colour gets that colour; the others get those that are left."""
    free = dict(enumerate((COLOURS | OTHER_COLOURS).values()))
    named = {
        player: free.pop(index)
        for player in players
        for index in _NAMES.matches(player)
        if index in free
    }
    spare = iter(free.values())
    return {
        player: Style(
            *(named.get(player) or (NEUTRAL if player in neutral else next(spare))), shape, dashes
        )
        for player, shape, dashes in zip(players, _SHAPES, _DASHES, strict=False)
    }
