"""What every importer gets, and what it writes."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from searchrisk._plumbing.names import LONGEST_NAME
from searchrisk.errors import InputError
from searchrisk.importers.gaps import GapKind, changed, differences
from searchrisk.maps import Map
from searchrisk.positions import Position

FORMAT = "searchrisk-game"
VERSION = 3
USUAL_ROUND_LIMIT, SPARE_ROUNDS = 300, 50


class Source(NamedTuple):
    map: Map | None = None  # that the user gave
    # The text of the file that came with the game, by a word of its name; None if there is none.
    companion: Callable[[str], str | None] = lambda word: None


class Transcript:
    """A game as it is written down. Each move is checked against the rules."""

    def __init__(self, start: Position) -> None:
        self.start = self.position = self._before = start
        self.entries: list[dict[str, Any]] = []
        self.moves = 0
        self.forfeits: list[dict[str, Any]] = []
        self.winner: str | None = None  # where the site names one that the moves do not give
        self.fault = ""
        self.allies_share_sight = False

    def play(self, move: dict[str, Any], result: Any = None, card: str | None = None) -> None:
        self.position, self._before = self.position.replay(move, result, card), self.position
        self.entries.append({"move": move, "result": result, "card": card})
        self.moves += 1

    def name_card(self, card: str) -> None:
        """Tells which card the last move earned."""
        last = self.entries[-1] if self.entries else {}
        if "move" not in last:
            raise InputError("a card is drawn, but no move has earned it")
        self.position = self._before.replay(last["move"], last["result"], card)
        last["card"] = card

    def leap(self, kind: GapKind, position: Position) -> None:
        """Goes on to a position without knowing the way there."""
        if (changes := differences(self.position, position)) or kind == "turn":
            self.entries.append({"gap": kind, "changes": changes})
            self.position = position

    def change(self, **fields: Any) -> None:
        """Notes what was no move, such as a new alliance."""
        self.leap("skip", changed(self.position, fields))

    @contextlib.contextmanager
    def until_a_fault(self) -> Iterator[None]:
        """Keeps what came before a move that does not fit the rules, and notes the cause."""
        try:
            yield
        except InputError as error:
            self.fault = f"round {self.position.round:,}: {error}"

    def lines(self) -> list[dict[str, Any]]:
        header = {"format": FORMAT, "version": VERSION, "position": self.start.to_dict()}
        end = {"winner": self.position.winner or self.winner, "forfeits": self.forfeits}
        header["allies_share_sight"] = self.allies_share_sight
        return [header, *self.entries, {"end": end, "fault": self.fault}]


def player_names(names: Iterable[str]) -> list[str]:
    """Names as a site has them, but none empty, too long or taken twice."""
    found: list[str] = []
    for seat, name in enumerate(names, 1):
        name = name.encode(errors="replace").decode().strip()[: LONGEST_NAME - 8].strip()
        name = name or f"Player {seat}"
        while name in found:
            name = f"{name[: LONGEST_NAME - 8]} {seat}"
            seat += 1
        found.append(name)
    return found


def round_limit(rounds: int) -> int:
    """The sites have none, so ours must lie beyond what the players could feel."""
    return max(USUAL_ROUND_LIMIT, rounds + SPARE_ROUNDS)
