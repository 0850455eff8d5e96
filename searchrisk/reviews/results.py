"""What a review finds. Every figure is a chance of winning, or a change in one, from 0 to 1."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from searchrisk.positions import Move
from searchrisk.records import Record

# The least loss that earns each grade.
FAULTS = {"blunder": 0.08, "mistake": 0.03, "inaccuracy": 0.01}
GOOD, FORCED, FORFEITED = "good", "forced", "forfeited"
LISTED_FAULTS = 10
SOFTENING = 0.005  # keeps the odds of a decided game finite


class Decision(msgspec.Struct):
    """One step of the record. The figures are the mover's."""

    step: int  # from 0; it was made in the position with this index
    round: int
    player: str
    move: Move
    best: Move  # the move itself where nothing better was found
    plan: list[Move]  # after a fault, how the turn could have gone on from `best`
    value: float
    best_value: float
    loss: float
    grade: str
    luck: float  # what this step's dice or card brought
    margin: float  # of the loss, at 95%; a loss within it is no fault
    turn: int  # the step at which its turn began
    played: str  # after a fault, that turn in words
    better: str  # and the turn that `best` begins
    inferred: bool = False  # the move was worked out from boards


class Performance(msgspec.Struct):
    player: str
    bot: str | None
    start: float  # the chance in the first position
    decisions: int  # those with a choice
    loss: float  # given away in all
    error_rate: float  # the loss a turn, scaled to what it would be in an even game
    luck: float  # from everybody's dice and cards, so the players' figures sum to 0
    blunders: int
    mistakes: int
    inaccuracies: int


@dataclass(repr=False)
class Findings:
    record: Record
    winner: str | None
    players: list[Performance]  # in turn order, without the neutral ones
    ranking: list[str]  # by error rate, the best player first
    worst: list[Decision]  # one a turn, the largest loss first
    decisions: list[Decision]
    chances: dict[str, list[float]]  # per player: at the start, then after each step
    turns: list[int]  # the steps at which a turn begins
    nodes: int  # of the first search of each decision
    ungraded: list[str]  # the round and the cause, wherever the game does not fit its rules

    def to_dict(self) -> dict[str, Any]:
        """As JSON values. Of the record it tells only whether that is cut short."""
        found = {name: value for name, value in vars(self).items() if name != "record"}
        return dict(msgspec.to_builtins(found), cut_short=self.record.is_cut_short)

    def __repr__(self) -> str:
        return f"<Review of {len(self.decisions):,} moves, best play first: {self.ranking}>"


def grade_of(loss: float, margin: float) -> str:
    return next((grade for grade, least in FAULTS.items() if loss >= max(least, margin)), GOOD)


def worst_of(decisions: Sequence[Decision]) -> list[Decision]:
    """A turn's faults mostly share one cause, so each turn gives only its costliest."""
    by_turn: dict[int, Decision] = {}
    for decision in sorted(decisions, key=lambda decision: -decision.loss):
        if decision.grade in FAULTS:
            by_turn.setdefault(decision.turn, decision)
    return list(by_turn.values())[:LISTED_FAULTS]


def _even_loss(decision: Decision) -> float:
    """A player with little chance has little to give away, so skill is measured in log odds."""
    best, played = (
        math.log((chance + SOFTENING) / (1 - chance + SOFTENING))
        for chance in (decision.best_value, decision.value)
    )
    return (best - played) / 4  # the slope of the chance at even odds


def performance(
    player: str, bot: str | None, start: float, luck: float, decisions: Sequence[Decision]
) -> Performance:
    own = [each for each in decisions if each.player == player and each.grade != FORFEITED]
    grades = Counter(decision.grade for decision in own)
    loss = sum(decision.loss for decision in own)
    return Performance(
        player=player,
        bot=bot,
        start=start,
        decisions=len(own) - grades[FORCED],
        loss=loss,
        error_rate=sum(map(_even_loss, own)) / max(len({each.round for each in own}), 1),
        luck=luck,
        blunders=grades["blunder"],
        mistakes=grades["mistake"],
        inaccuracies=grades["inaccuracy"],
    )
