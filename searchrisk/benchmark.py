"""Measures the search's speed, on positions from seeded games or from a file."""

import json
import os
import random
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from searchrisk._plumbing.decoding import decode_json, decode_text, read_file
from searchrisk.arena.referee import play_game
from searchrisk.bots import make_bot
from searchrisk.errors import InputError
from searchrisk.evaluation import EvaluatorSpec
from searchrisk.maps import MapSpec
from searchrisk.positions import Position
from searchrisk.records import Record
from searchrisk.search import Limits, analyse

PLAYERS = ("planner", "builder", "leveller", "spoiler", "hoarder", "settler", "bully", "turtle")
TABLES = ((2, "progressive"), (3, "fixed"), (4, "progressive"), (6, "fixed"), (6, "progressive"))
POSITIONS_A_GAME = 12


class Speed(NamedTuple):
    positions: int
    nodes: int
    seconds: float

    @property
    def nodes_per_second(self) -> float:
        return self.nodes / self.seconds


def game_positions(map: MapSpec | None = None, seed: int = 0) -> Iterator[Position]:
    """Evenly spaced positions, in every phase, from games between personalities."""
    for players, cards in TABLES:
        start = Position.new(players, map, {"cards": cards, "round_limit": 30}, seed)
        bots = [make_bot(f"fuzzy:{name}") for name in PLAYERS]
        seated = dict(zip(start.players, bots, strict=False))
        steps = play_game(start, seated, seed, keep_steps=True).steps
        spacing = -(-len(steps) // POSITIONS_A_GAME)
        for number, position in enumerate(Record(start, steps=steps).positions()):
            if number % spacing == 0 and position.phase != "over":
                yield position


def read_positions(path: str | os.PathLike[str]) -> Iterator[Position]:
    """From JSON Lines: a position on each line, bare or under the key `position`."""
    for number, line in enumerate(decode_text(read_file(path)).split("\n"), 1):
        try:
            if line.strip():
                data = decode_json(line)
                yield Position.from_dict(data.get("position", data) if type(data) is dict else data)
        except InputError as error:
            raise InputError(f"{path}: line {number}: {error}") from None


def measure(
    positions: Iterable[Position],
    limits: Limits,
    *,
    exact: bool = False,
    evaluator: EvaluatorSpec = None,
) -> Speed:
    results = [analyse(each, limits, exact=exact, evaluator=evaluator) for each in positions]
    if not results:
        raise InputError("positions: there are none")
    return Speed(len(results), sum(r.nodes for r in results), sum(r.time for r in results))


def reordered(position: Position, seed: int) -> Position:
    """The same position with its territories in another order, which is that of their names."""
    board, chance = position.map, random.Random(seed)
    names = [*board.territories, *(continent.name for continent in board.continents)]
    numbers = dict(zip(names, chance.sample(range(1000, 10_000), len(names)), strict=True))
    text = json.dumps(position.to_dict() | {"map": board.to_dict()})
    whole_name = rf'(?<=[":])({"|".join(map(re.escape, names))})(?=")'
    return Position.from_dict(json.loads(re.sub(whole_name, lambda at: f"T{numbers[at[1]]}", text)))
