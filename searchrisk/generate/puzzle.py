"""A finished puzzle: its file, and the grading of a move."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from searchrisk._plumbing.decoding import convert, read_json
from searchrisk._plumbing.files import write_file
from searchrisk.errors import InputError
from searchrisk.generate.proof import choices
from searchrisk.positions import Move, Position

Chance = Annotated[float, msgspec.Meta(ge=0, le=1)]


class FirstMove(msgspec.Struct, frozen=True):
    move: Move
    odds: Chance | None  # of winning that one battle; None for any other move
    value: Chance  # of reaching the goal, with the best play afterwards
    ceiling: Chance  # the most that the move gives with any `stop_at`
    explanation: str


class Grade(NamedTuple):
    correct: bool
    value: float
    loss: float  # against the answer
    explanation: str


class Solution(msgspec.Struct, omit_defaults=True):
    goal: str
    answer: dict[str, Any]
    margin: Chance
    first_moves: Annotated[list[FirstMove], msgspec.Meta(min_length=2)]
    explanation: str
    targets: tuple[str, ...] = ()


@dataclass(frozen=True)
class Puzzle:
    """A position with one best first move.

    `first_moves` holds every choice, the answer first. `margin` is the answer's lead over the
    highest `ceiling` of the others. `targets` are the territories that the goal is about, unless
    any will do.
    """

    position: Position
    goal: str
    answer: Move
    margin: float
    first_moves: list[FirstMove]
    explanation: str
    targets: tuple[str, ...] = ()

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], folder: Path | None = Path()) -> "Puzzle":
        """`folder` is as in `Position.from_dict`."""
        position = Position.from_dict(data, folder)
        if data.get("puzzle") is None:
            raise InputError("the field is missing, so this is only a position", "puzzle")
        solution = convert(data["puzzle"], Solution, "puzzle")
        listed = [_option(position, first.move) for first in solution.first_moves]
        if sorted(listed) != sorted(_option(position, move) for move in choices(position)):
            raise InputError("they are not the position's legal moves", "puzzle.first_moves")
        if _option(position, solution.answer) != listed[0]:
            raise InputError("it is not the first of `first_moves`", "puzzle.answer")
        for name in solution.targets:
            position.map.territory_names.index(name, "puzzle.targets")
        return cls(position, **msgspec.structs.asdict(solution))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Puzzle":
        return cls.from_dict(read_json(path), Path(path).parent)

    def to_dict(self) -> dict[str, Any]:
        """The position's own JSON with one more field, `puzzle`, so it opens as a position too."""
        solution = Solution(*(getattr(self, field) for field in Solution.__struct_fields__))
        return self.position.to_dict() | {"puzzle": msgspec.to_builtins(solution)}

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        text = msgspec.json.format(msgspec.json.encode(self.to_dict()))
        write_file(path, text + b"\n", overwrite=overwrite)

    def grade(self, move: Mapping[str, Any]) -> Grade:
        """Judges a legal first move. Its `stop_at`, or its number of armies, is ignored."""
        option = _option(self.position, move)
        best = self.first_moves[0]
        chosen = next(f for f in self.first_moves if _option(self.position, f.move) == option)
        verdict = "Right." if chosen is best else "There is a better move."
        return Grade(
            chosen is best,
            chosen.value,
            best.value - chosen.value,
            f"{verdict} {chosen.explanation}",
        )


def _option(position: Position, move: Mapping[str, Any]) -> tuple[int, ...]:
    return position.legal_move(move)[:3]
