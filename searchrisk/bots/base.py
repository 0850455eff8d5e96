"""What a bot is."""

import random
import threading
from abc import ABC, abstractmethod
from typing import Self

from searchrisk._core.players.policy import Policy
from searchrisk._plumbing.seeds import derived_seed
from searchrisk.errors import InputError
from searchrisk.positions import Move, Position


class BotError(InputError):
    """A bot crashed, hung or answered with something that is not a move."""


class Bot(ABC):
    """A player. Only `move` is required, and a class that has it need not inherit from this."""

    @abstractmethod
    def move(self, position: Position) -> Move:
        """The move of `position.to_move`. In a game, the others' cards and missions are hidden."""

    def new_game(self, seed: int) -> None:  # noqa: B027
        """Called before each game. Draw random numbers from `seed`, and matches will repeat."""

    def close(self) -> None:  # noqa: B027
        """Releases what the bot holds."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def seed_for_seat(game_seed: int, seat: int) -> int:
    """What `new_game` gets. It tells nothing of the dice and cards that `game_seed` decides."""
    return derived_seed(game_seed, seat) % 2**32


class CoreBot(Bot):
    """A built-in bot. Games between these run in the core, which calls `policy` directly.

    A policy has scratch memory, so whoever runs it holds `lock`.
    """

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.lock = threading.Lock()
        self._chance: random.Random = random.SystemRandom()  # so that forked copies differ

    def new_game(self, seed: int) -> None:
        self._chance = random.Random(seed)
        with self.lock:
            self.policy.forget()

    def move(self, position: Position) -> Move:
        if position.phase == "over":
            raise InputError("phase: the game is over")
        with self.lock:
            move = self.policy.move(position.game, self._chance.getrandbits(64))
        return position.write_move(move)
