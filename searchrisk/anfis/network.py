"""The attack rules as an adaptive network (Jang's ANFIS): sets, firing strengths, a weighted mean.

The premises are each bell's centre, log width and log steepness, then each rule's log weight.
The conclusions have a row for each rule: a constant, then a factor for each of FORMULA_INPUTS.
"""

import dataclasses
from typing import NamedTuple

import numpy as np

from searchrisk.anfis.examples import READINGS, Floats
from searchrisk.fuzzy import Personality
from searchrisk.fuzzy.rulebase import Formula, Shape

# Only bounded inputs, as a line through the others would run wild outside the games seen.
FORMULA_INPUTS = (
    *("odds", "exposure", "surplus", "focus", "strength", "mass"),
    *("conquered", "dominance", "standing"),
)
DIGITS = 3


class Pass(NamedTuple):
    """What a forward pass leaves for the backward one. The last axis runs over attacks."""

    offsets: Floats  # per set: (reading - centre) / width
    powers: Floats  # per set: the log of |offset| ^ (2 steepness)
    degrees: Floats  # per set: its membership
    shares: Floats  # per rule: its part of all the firing


class Network:
    """For a personality whose attack rules are products of bells, each with its own constant."""

    def __init__(self, personality: Personality) -> None:
        self._personality = personality
        self._decision = next(each for each in personality.decisions if each.name == "attack")
        words, rules = dict(personality.words), self._decision.rules
        clauses = [[clause for run in rule.condition for clause in run] for rule in rules]
        self._sets = sorted({clause[:2] for each in clauses for clause in each})
        self._rows = [READINGS.index(name) for name, _ in self._sets]
        self._affirms, self._denies = np.zeros((2, len(rules), len(self._sets)), np.float32)
        for rule, each in enumerate(clauses):
            for name, word, negated in each:
                uses = self._denies if negated else self._affirms
                uses[rule, self._sets.index((name, word))] = 1
        centres, widths, steepnesses = np.array([words[key][1] for key in self._sets]).T
        # A centre is counted in first widths, so that one step size suits every input.
        self._units = widths.astype(np.float32)[:, None]
        logs = np.log([*widths, *steepnesses, *(rule.weight for rule in rules)])
        self.premises: Floats = np.concatenate([centres / widths, logs], dtype=np.float32)
        self.conclusions: Floats = np.zeros((len(rules), 1 + len(FORMULA_INPUTS)), np.float32)
        self.conclusions[:, 0] = [words["attack", rule.word][0] for rule in rules]

    def _unpack(self) -> tuple[Floats, Floats, Floats, Floats]:
        cuts = [len(self._sets) * part for part in (1, 2, 3)]
        centres, widths, steepnesses, log_weights = np.split(self.premises[:, None], cuts)
        return centres * self._units, np.exp(widths), np.exp(steepnesses), log_weights

    def forward(self, readings: Floats) -> Pass:
        centres, widths, steepnesses, log_weights = self._unpack()
        offsets = (readings[self._rows] - centres) / widths
        offsets[offsets == 0] = 1e-12
        powers = np.clip(2 * steepnesses * np.log(np.abs(offsets)), -15, 15)
        degrees = 1 / (1 + np.exp(powers))
        # The log of 1 - degree is the log of the degree, plus the power.
        logs = (self._affirms + self._denies) @ np.log(degrees) + self._denies @ powers
        firing = np.exp(logs + log_weights)
        return Pass(offsets, powers, degrees, firing / firing.sum(axis=0))

    def values(self, forward: Pass, terms: Floats) -> Floats:
        values: Floats = (forward.shares * (self.conclusions @ terms)).sum(axis=0)
        return values

    def backward(self, forward: Pass, terms: Floats, errors: Floats) -> Floats:
        """The gradient for the premises, given the gradient for each attack's value."""
        _, widths, steepnesses, _ = self._unpack()
        lead = self.conclusions @ terms - self.values(forward, terms)
        by_firing = errors * forward.shares * lead
        by_power = self._denies.T @ by_firing - (
            (self._affirms + self._denies).T @ by_firing * (1 - forward.degrees)
        )
        slopes = -2 * steepnesses * by_power
        parts = (
            slopes / forward.offsets * (self._units / widths),
            slopes,
            by_power * forward.powers,
            by_firing,
        )
        return np.concatenate([part.sum(axis=1) for part in parts])

    def to_personality(self) -> Personality:
        """With its numbers rounded for reading."""
        *bells, log_weights = self._unpack()
        words = dict(self._personality.words)
        for key, points in zip(self._sets, np.hstack(bells), strict=True):
            words[key] = Shape("bell", tuple(map(_significant, points)))
        rules = []
        for rule, weight, (constant, *factors) in zip(
            self._decision.rules,
            np.exp(log_weights[:, 0]),
            self.conclusions.astype(float).round(DIGITS).tolist(),
            strict=True,
        ):
            slopes = tuple(pair for pair in zip(FORMULA_INPUTS, factors, strict=True) if pair[1])
            words["attack", rule.word] = Formula(constant, slopes)
            rules.append(rule._replace(weight=_significant(weight)))
        fitted = self._personality.with_decision(self._decision._replace(rules=tuple(rules)))
        return dataclasses.replace(fitted, words=tuple(words.items()))


def formula_terms(readings: Floats) -> Floats:
    """A row of ones, then the row of each of FORMULA_INPUTS."""
    rows = readings[[READINGS.index(name) for name in FORMULA_INPUTS]]
    return np.vstack([np.ones_like(rows[:1]), rows])


def _significant(number: float) -> float:
    return float(f"{number:.{DIGITS}g}")
