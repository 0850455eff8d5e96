"""A personality: the rules of each decision, and what their words mean."""

import array
import operator
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from searchrisk._core.players.fuzzy.inference import Inference
from searchrisk._core.players.fuzzy.player import FuzzyPolicy
from searchrisk._plumbing.names import Names
from searchrisk.fuzzy.rulebase import (
    DECISION_INPUTS,
    INPUTS,
    Decision,
    Formula,
    Shape,
    compile_decision,
)
from searchrisk.fuzzy.variation import vary
from searchrisk.fuzzy.writing import write_lines
from searchrisk.positions import Move, Position


@dataclass(frozen=True, repr=False)
class Personality:
    """Made by `load_personality` or `parse_personality`. `words` holds those that the rules use."""

    name: str
    decisions: tuple[Decision, ...]
    words: tuple[tuple[tuple[str, str], Shape | Formula], ...]
    noise: float = 0.0

    def __repr__(self) -> str:
        return f"<Personality {self.name!r}>"

    def __reduce__(self) -> tuple[type["Personality"], Iterable[object]]:
        return Personality, (self.name, self.decisions, self.words, self.noise)

    def policy(self) -> FuzzyPolicy:
        """A new player for the core. Each thread needs its own."""
        return FuzzyPolicy(self._inferences, self.noise)

    def vary(self, seed: int) -> "Personality":
        """A relative, from a close one to a sloppy, timid or reckless one."""
        seed = operator.index(seed)
        decisions, words, noise = vary(self.decisions, dict(self.words), self.noise, seed)
        return Personality(f"{self.name}~{seed}", decisions, tuple(words.items()), noise)

    def with_decision(self, new: Decision) -> "Personality":
        """With other rules for one decision, which use only the words that it has."""
        decisions = (new if old.name == new.name else old for old in self.decisions)
        return replace(self, decisions=tuple(decisions))

    def to_text(self) -> str:
        """A file that plays the same, and relies on no standard word or rule."""
        return "\n".join(write_lines(self.decisions, dict(self.words), self.noise)) + "\n"

    def infer(self, decision: str, /, **readings: float) -> float:
        """What the rules of one decision make of these readings. Those left out are 0."""
        decision = Names("decision", tuple(DECISION_INPUTS)).match(decision)
        allowed = Names(f"input of {decision}", DECISION_INPUTS[decision])
        inputs = array.array("f", [0] * len(INPUTS))
        for name, reading in readings.items():
            inputs[INPUTS[allowed.match(name)]] = reading
        return self._inferences[decision](inputs)

    def attack_readings(self, position: Position) -> list[tuple[Move, dict[str, float]]] | None:
        """Each attack that the `attack` rules would be asked about, with what they would read.

        None if they would not be asked: no attack is allowed, or a campaign decides.
        """
        attacks = self.policy().attack_readings(position.game)
        if attacks is None:
            return None
        return [
            (position.write_move(move), {name: read[name] for name in DECISION_INPUTS["attack"]})
            for move, read in attacks
        ]

    @cached_property
    def _inferences(self) -> dict[str, Inference]:
        words = dict(self.words)
        return {decision.name: compile_decision(decision, words) for decision in self.decisions}
