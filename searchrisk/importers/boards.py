"""A game of which a player kept only the boards before and after their turns."""

from collections.abc import Callable, Sequence
from typing import Any

from searchrisk.errors import InputError
from searchrisk.importers.gaps import changed
from searchrisk.importers.transcript import Transcript
from searchrisk.positions import Position, checked_position

# Reads one board, with the fields that complete it.
Loader = Callable[..., Position]


def load(loaders: Sequence[tuple[str, Loader]], **fields: Any) -> list[Position]:
    """Each board by its name. All take the map, the rules and the players of the first."""
    boards: list[Position] = []
    for name, loader in loaders:
        given = dict(fields)
        if boards:
            first = boards[0]
            given |= {"map": first.map, "rules": first.rules, "players": list(first.players)}
        if len(boards) % 2:
            given["to_move"] = boards[-1].to_move
        try:
            boards.append(loader(**given))
        except InputError as error:
            raise (error if error.place else error.at(name)) from None
    return boards


def read(boards: Sequence[Position]) -> Transcript:
    if not boards or len(boards) % 2:
        raise InputError(
            f"expected a board before and a board after each turn, but got {len(boards)} in all",
            "boards",
        )
    first = checked_position(boards[0])
    for number, board in enumerate(map(checked_position, boards), 1):
        for field in ("map", "rules", "players"):
            if getattr(board, field) != getattr(first, field):
                raise InputError("it is not that of the first board", field).at(f"board {number}")
    transcript, rounds = Transcript(_with_mover(*boards[:2])), dict[str, int]()
    for before, after in zip(boards[::2], boards[1::2], strict=True):
        start = _with_mover(before, after)
        # A sheet does not tell the round.
        now = rounds[start.to_move] = max(start.round, rounds.get(start.to_move, 0) + 1)
        transcript.leap("skip", changed(start, {"round": now}))
        transcript.leap("turn", changed(after, {"round": max(now, after.round)}))
    return transcript


def _with_mover(before: Position, after: Position) -> Position:
    """A sheet does not tell whose turn it was, but only the mover's side can gain."""
    then = before.territories
    gainers = {
        held["owner"]
        for name, held in after.territories.items()
        if name in then
        and (held["owner"] != then[name]["owner"] or held["armies"] > then[name]["armies"])
    }
    if len(gainers) != 1 or gainers <= {*before.team_of(before.to_move), *before.lineup.neutral}:
        return before
    return changed(before, {"to_move": gainers.pop(), "to_place": None})
