"""What two boards tell for certain about the play between them."""

from typing import Any, NamedTuple

from searchrisk._core.game.board import NOBODY
from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError
from searchrisk.positions import Position

# What the attacker loses for each defender, by the defender's dice.
LOSS_RATES = {1: 0.52, 2: 0.86, 3: 1.7}
HIGHEST_LOSS_RATE = 2.6


class Board(NamedTuple):
    owners: list[int]
    armies: list[int]


def board_of(position: Position) -> Board:
    return Board(position.game.owners, position.game.armies)


def holdings(position: Position, board: Board) -> dict[str, dict[str, Any]]:
    """The board as the field `territories` of that position."""
    return {
        name: {"owner": position.players[owner], "armies": armies}
        for name, owner, armies in zip(position.map.territories, *board, strict=True)
        if owner != NOBODY
    }


class Clues:
    """Refuses a change that no play of the mover could make."""

    def __init__(self, position: Position, goal: Board, may_fortify: bool) -> None:
        self.position, self.goal, self.mover = position, goal, position.game.mover
        self.owners, self.before = board_of(position)
        self.exits, self.team = position.lineup.borders, position.lineup.team_of(self.mover)
        self.own = [t for t, owner in enumerate(self.owners) if owner == self.mover]
        self.friendly = [t for t, owner in enumerate(goal.owners) if owner in self.team]
        self.conquests: set[int] = set()
        self.kills: dict[int, int] = {}  # the defenders lost on each territory that was attacked
        for territory in range(len(self.owners)):
            self._note_change(territory)
        self.sources = {target: self._sources_of(target) for target in self.kills}
        self.losses = {target: self._usual_loss(target) for target in self.kills}
        # The armies that the mover's side lost, if it placed none.
        self.shortfall = sum(
            self.before[t] * (t not in self.conquests) - goal.armies[t] for t in self.friendly
        )
        self.was_front = self._fronts(self.owners)
        self.is_front = self._fronts(goal.owners)
        self.victims = set(position.game.living) - set(goal.owners)
        rules = position.rules
        self.dice, self.fortifies = rules.attack_dice, 0
        if may_fortify and rules.fortify != "none":
            left = rules.fortifies - position.game.fortified
            self.fortifies = left if rules.counts_fortifies else len(self.friendly)
        self._reaches: dict[int, list[int]] = {}

    @property
    def usual_loss(self) -> float:
        return sum(mean for mean, _ in self.losses.values())

    def reach(self, source: int) -> list[int]:
        """Where one fortify could go from there, once the battles were over."""
        if source not in self._reaches:
            rules, owners, found = self.position.rules, self.goal.owners, [source]
            goes_far = rules.fortify in ("connected", "unlimited")
            for here in found:
                is_open = rules.through_teammates or owners[here] == self.mover
                if here == source or (goes_far and is_open):
                    found += [
                        t for t in self.exits[here] if owners[t] in self.team and t not in found
                    ]
            self._reaches[source] = found[1:]
        return self._reaches[source]

    def refusal(self, cause: str, territory: int) -> InputError:
        name, mover = self.position.map.territories[territory], self.position.to_move
        return InputError(cause.format(territory=quote(name), mover=quote(mover)))

    def _note_change(self, territory: int) -> None:
        owner, now = self.owners[territory], self.goal.owners[territory]
        lost = self.before[territory] - self.goal.armies[territory]
        if now != owner and (now != self.mover or owner in (*self.team, NOBODY)):
            raise self.refusal("no move of {mover} gives {territory} its new owner", territory)
        if now != owner:
            self.conquests.add(territory)
            self.kills[territory] = self.before[territory]
        elif owner not in self.team and lost > 0:
            self.kills[territory] = lost
        elif owner not in self.team and lost < 0:
            raise self.refusal("no move of {mover} adds armies to {territory}", territory)

    def _sources_of(self, target: int) -> list[int]:
        bases = self.own + ([] if self.position.rules.trench else sorted(self.conquests))
        if sources := [base for base in bases if target in self.exits[base]]:
            return sources
        raise self.refusal("{territory} was attacked, but {mover} cannot reach it", target)

    def _usual_loss(self, target: int) -> tuple[float, float]:
        """The mean and variance of what those kills cost the attacker."""
        dice = self.position.rules.dice(in_capital=target in self.position.game.capitals)
        rate = LOSS_RATES.get(min(dice.defense_dice, self.before[target]), HIGHEST_LOSS_RATE)
        mean = rate * self.kills[target] + (-0.1 if target in self.conquests else 2.5)
        return mean, mean * (1 + rate)

    def _fronts(self, owners: list[int]) -> list[bool]:
        friends = (*self.team, NOBODY)
        return [any(owners[t] not in friends for t in exits) for exits in self.exits]
