"""From records to a personality, with a measure of how well it matches."""

import dataclasses
import os
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from threadpoolctl import threadpool_limits

from searchrisk._core.game.rules import MoveKind
from searchrisk._plumbing.names import quote
from searchrisk.anfis.campaigns import fit_campaigns
from searchrisk.anfis.examples import Choice, Examples, decisions_of
from searchrisk.anfis.fitting import fit
from searchrisk.anfis.network import Network
from searchrisk.errors import InputError
from searchrisk.fuzzy import Personality, load_personality
from searchrisk.records import Record, load_records

FEWEST_DECISIONS = 20
MOST_DECISIONS = 20_000  # of more than this, a random sample is kept
USUAL_TERRITORIES = 42  # a larger map offers more attacks at once, so fewer decisions fit
HELD_OUT = 5  # every fifth game


@dataclass(frozen=True)
class Agreement:
    """Shares of `decisions` in which the choice between attacking and stopping is the player's."""

    decisions: int
    clone: float
    unfitted: float
    constant: float  # of always attacking or always stopping, whichever does better
    same_attack: float  # of the player's attacks, those that the clone would make too


@dataclass(frozen=True)
class Clone:
    personality: Personality
    games: int
    decisions: int  # those that it was fitted to
    held_out: Agreement | None  # None with fewer than HELD_OUT games


def clone(records: Iterable[Record] | str | os.PathLike[str], player: str) -> Clone:
    """Fits a personality to `player`, a player's name or a bot's, in a file, folder or list.

    Every fifth game is kept out of the fit, to test it on.
    """
    if not isinstance(player, str):
        raise InputError(f"player: expected a name, got {quote(player)}")
    taught, tested = _Sample(), _Sample()
    games, names = 0, set()
    for record in load_records(records) if isinstance(records, str | os.PathLike) else records:
        if not isinstance(record, Record):
            raise InputError(f"records: expected a Record, got {quote(record)}")
        names |= {*record.start.players, *record.seats.values()}
        if choices := list(decisions_of(record, player)):
            games += 1
            sample = taught if games % HELD_OUT else tested
            sample.extend(choices, len(record.start.map.territories))
    if len(taught.kept) < FEWEST_DECISIONS:
        raise InputError(
            f"player: {quote(player)} made {len(taught.kept)} attack-or-stop decisions to learn "
            f"from, and a clone needs {FEWEST_DECISIONS}. The records have {quote(sorted(names))}"
        )
    with threadpool_limits(1):  # on matrices so small, more threads only spin
        personality = dataclasses.replace(_fitted(taught.kept), name=f"clone of {player}")
    held_out = agreement(personality, tested.kept) if tested.kept else None
    return Clone(personality, games, len(taught.kept), held_out)


def unfitted() -> Personality:
    return load_personality(Path(__file__).with_name("student.fuzzy"))


def _fitted(choices: Sequence[Choice]) -> Personality:
    student = fit_campaigns(unfitted(), choices)
    examples = Examples.read(choices, student)
    if not examples.sizes.size:
        return student
    network = Network(student)
    fit(network, examples)
    return network.to_personality()


def agreement(personality: Personality, choices: Iterable[Choice]) -> Agreement:
    """Compares the moves that the personality really makes with some `decisions_of` a player."""
    choices = list(choices)
    if not choices:
        raise InputError("choices: there are no decisions to compare")
    made = [choice.attack for choice in choices]
    own, untaught = _attacks(personality, choices), _attacks(unfitted(), choices)
    attacks = sum(attack is not None for attack in made)

    def share(guesses: list[tuple[int, int] | None]) -> float:
        pairs = zip(guesses, made, strict=True)
        return sum((guess is None) == (attack is None) for guess, attack in pairs) / len(made)

    same = sum(bool(attack) and guess == attack for guess, attack in zip(own, made, strict=True))
    constant = max(attacks, len(made) - attacks) / len(made)
    return Agreement(len(made), share(own), share(untaught), constant, same / max(attacks, 1))


def _attacks(personality: Personality, choices: Sequence[Choice]) -> list[tuple[int, int] | None]:
    policy = personality.policy()
    moves = (policy.move(game, game.key) for game, _ in choices)
    return [move[1:3] if move[0] == MoveKind.ATTACK else None for move in moves]


class _Sample:
    """An even sample of a stream, so that any number of games fits in memory."""

    def __init__(self) -> None:
        self.kept: list[Choice] = []
        self._seen = 0
        self._room = MOST_DECISIONS
        self._chance = random.Random(0)

    def extend(self, choices: Iterable[Choice], territories: int) -> None:
        self._room = min(self._room, MOST_DECISIONS * USUAL_TERRITORIES // territories)
        if len(self.kept) > self._room:
            self.kept = self._chance.sample(self.kept, self._room)
        for choice in choices:
            self._seen += 1
            if self._seen <= self._room:
                self.kept.append(choice)
            elif (place := self._chance.randrange(self._seen)) < self._room:
                self.kept[place] = choice
