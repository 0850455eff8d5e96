"""Reviews a record: a quick search of every decision, then a longer one of the suspects."""

import itertools
import os
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError
from searchrisk.evaluation import EvaluatorSpec, evaluate, load_evaluator
from searchrisk.records import Record
from searchrisk.reviews.grading import SUSPECT_LOSS, Verdict, is_forced, judge
from searchrisk.reviews.luck import luck_of
from searchrisk.reviews.results import (
    FAULTS,
    FORCED,
    FORFEITED,
    Decision,
    Review,
    grade_of,
    performance,
    worst_of,
)
from searchrisk.search import Limits

# By default a game shares this many nodes among its steps, so that a long one takes no longer.
NODES_A_GAME, FEWEST_NODES, MOST_NODES = 3_000_000, 200, 10_000
SECOND_LOOK = 10  # times the nodes of the first
STEPS_A_SECOND_LOOK = 40

Progress = Callable[[int, int], object]


class _Turn(NamedTuple):
    round: int
    seat: int
    is_forced: bool


def review(
    record: Record | str | os.PathLike[str],
    *,
    nodes: int | None = None,
    evaluator: EvaluatorSpec = None,
    progress: Progress | None = None,
) -> Review:
    """Grades each decision of a record, or of a record's file. The result repeats exactly.

    `nodes` is the search for each decision. `progress(done, total)` is called as the work goes on;
    an exception from it ends the review.
    """
    if isinstance(record, str | os.PathLike):
        record = Record.load(record)
    if not isinstance(record, Record):
        raise InputError(f"record: expected a Record or a file's path, got {quote(record)}")
    share = NODES_A_GAME // max(len(record.steps), 1)
    nodes = Limits(nodes=nodes).nodes or min(max(share, FEWEST_NODES), MOST_NODES)
    return _Reviewer(record, nodes, evaluator, progress or (lambda done, total: None)).run()


class _Reviewer:
    def __init__(
        self, record: Record, nodes: int, evaluator: EvaluatorSpec, progress: Progress
    ) -> None:
        self.record, self.nodes, self.evaluator, self.progress = record, nodes, evaluator, progress
        self.network = load_evaluator(evaluator)
        forfeits = record.ending.forfeits if record.ending else ()
        self.left_at = {forfeit.player: forfeit.step for forfeit in forfeits}
        self.verdicts: list[Verdict] = []
        self.turns: list[_Turn] = []  # a long game's positions would not all fit in memory
        self.end = record.start
        self.luck = np.zeros((len(record.steps), len(record.start.players)))
        self.second_looks = max(len(record.steps) // STEPS_A_SECOND_LOOK, 15)
        self.total = len(record.steps) + SECOND_LOOK * self.second_looks

    def run(self) -> Review:
        self._look_at_all()
        self._look_again()
        self.progress(self.total, self.total)
        return self._summary()

    def _look_at_all(self) -> None:
        for index, (before, after) in enumerate(itertools.pairwise(self.record.positions())):
            step, self.end = self.record.steps[index], after
            self.turns.append(_Turn(before.round, before.game.mover, is_forced(before)))
            self.verdicts.append(judge(before, step.move, self.nodes, self.evaluator))
            self.luck[index] = luck_of(self.network, before, step, after)
            self.progress(index + 1, self.total)

    def _look_again(self) -> None:
        """The largest of many noisy losses are overstated, so they are measured afresh."""
        steps, verdicts = self.record.steps, self.verdicts
        suspects = [index for index in range(len(steps)) if verdicts[index].loss >= SUSPECT_LOSS]
        suspects = sorted(suspects, key=lambda index: -verdicts[index].loss)[: self.second_looks]
        chosen = set(suspects)
        positions = (each for each in enumerate(self.record.positions()) if each[0] in chosen)
        for done, (index, position) in enumerate(positions, 1):
            first = verdicts[index]
            second = judge(
                position,
                steps[index].move,
                SECOND_LOOK * self.nodes,
                self.evaluator,
                rivals=[first.best],
            )
            verdicts[index] = second._replace(chances=first.chances)
            self.progress(
                len(steps) + (self.total - len(steps)) * done // len(suspects), self.total
            )

    def _decision(self, index: int) -> Decision:
        turn, verdict = self.turns[index], self.verdicts[index]
        player = self.record.start.players[turn.seat]
        grade = FORCED if turn.is_forced else grade_of(verdict.loss)
        if index >= self.left_at.get(player, index + 1):
            grade = FORFEITED
        return Decision(
            step=index,
            round=turn.round,
            player=player,
            move=self.record.steps[index].move,
            best=verdict.best,
            plan=verdict.plan if grade in FAULTS else [],
            value=verdict.value,
            best_value=verdict.best_value,
            loss=verdict.loss,
            grade=grade,
            luck=float(self.luck[index, turn.seat]),
        )

    def _summary(self) -> Review:
        start, end = self.record.start, self.end
        decisions = [self._decision(index) for index in range(len(self.verdicts))]
        chances = [verdict.chances for verdict in self.verdicts] + [evaluate(end, self.evaluator)]
        players = [
            performance(player, self.record.seats.get(player), chances[0][player], luck, decisions)
            for player, luck in zip(start.players, self.luck.sum(0).tolist(), strict=True)
            if player not in start.lineup.neutral
        ]
        ranked = sorted(players, key=lambda each: (not each.decisions, each.error_rate))
        return Review(
            record=self.record,
            winner=self.record.ending.winner if self.record.ending else end.winner,
            players=players,
            ranking=[each.player for each in ranked],
            worst=worst_of(decisions),
            decisions=decisions,
            chances={each.player: [now[each.player] for now in chances] for each in players},
            turns=[
                each.step
                for each in decisions
                if not each.step or each.player != decisions[each.step - 1].player
            ],
            nodes=self.nodes,
        )
