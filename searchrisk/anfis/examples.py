"""A player's attack-or-stop decisions, and what the attack rules would read in each."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searchrisk._core.game.game import Game
from searchrisk._core.game.rules import MoveKind
from searchrisk.fuzzy import Personality
from searchrisk.fuzzy.rulebase import DECISION_INPUTS
from searchrisk.positions.position import read_move
from searchrisk.records import Record

READINGS = DECISION_INPUTS["attack"]
Floats = NDArray[np.float32]


class Choice(NamedTuple):
    """A moment at which the player could attack. `attack` is (from, to), or None for a stop."""

    game: Game
    attack: tuple[int, int] | None


def decisions_of(record: Record, player: str) -> Iterator[Choice]:
    """`player` is a player's name in the game, or else the name of the bot in one or more seats."""
    wanted = player.strip().casefold()
    seats = [name for name in record.start.players if name.casefold() == wanted] or [
        name for name, bot in record.seats.items() if bot.casefold() == wanted
    ]
    # After a forfeit, the moves are a stand-in's.
    until = dict.fromkeys(seats, len(record.steps))
    for forfeit in record.ending.forfeits if record.ending else ():
        if forfeit.player in until:
            until[forfeit.player] = forfeit.step
    moments = zip(record.steps, record.positions(), strict=False) if seats else ()
    for number, (step, position) in enumerate(moments):
        if number < until.get(position.to_move, 0):
            kind, source, target, _ = read_move(position, step.move)
            game = position.game.seen_by(position.game.mover)
            if kind == MoveKind.ATTACK:
                yield Choice(game, (source, target))
            elif kind == MoveKind.END_ATTACK and _can_attack(game):
                yield Choice(game, None)


def _can_attack(game: Game) -> bool:
    return any(option[0] == MoveKind.ATTACK for option in game.options())


@dataclass(frozen=True)
class Examples:
    """A column of `readings` for each attack on offer, with those of one decision side by side."""

    readings: Floats
    sizes: NDArray[np.intp]  # per decision, the attacks on offer
    chosen: Floats  # per attack, 1 if it was made

    @classmethod
    def read(cls, choices: Iterable[Choice], personality: Personality) -> "Examples":
        """Leaves out what the attack rules have no say in, such as a campaign's battles."""
        policy = personality.policy()
        columns: list[list[float]] = []
        sizes, chosen = [], []
        for game, attack in choices:
            offered = policy.attack_readings(game) or []
            made = [move[1:3] == attack for move, _ in offered]
            if offered and (attack is None or any(made)):
                columns += ([read[name] for name in READINGS] for _, read in offered)
                sizes.append(len(offered))
                chosen += made
        readings = np.array(columns, np.float32).reshape(-1, len(READINGS)).T.copy()
        return cls(readings, np.array(sizes, np.intp), np.array(chosen, np.float32))

    def total(self, values: Floats) -> Floats:
        """Sums the last axis within each decision."""
        return np.add.reduceat(values, np.cumsum(self.sizes) - self.sizes, axis=-1)

    def greatest(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values, np.cumsum(self.sizes) - self.sizes)

    def spread(self, values: Floats) -> Floats:
        """Gives each attack its decision's value."""
        return np.repeat(values, self.sizes)
