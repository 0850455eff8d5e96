"""Reviews a record: a quick search of every decision, then a look past the suspects' turns."""

import itertools
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from searchrisk._core.eval.luck import LuckMeter
from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError
from searchrisk.evaluation import EvaluatorSpec, load_evaluator
from searchrisk.positions import Position
from searchrisk.records import Record, core_step
from searchrisk.reviews.filling import Filled, fill_gaps
from searchrisk.reviews.grading import Verdict, is_forced, judge
from searchrisk.reviews.report import Review
from searchrisk.reviews.results import (
    FAULTS,
    FORCED,
    FORFEITED,
    Decision,
    grade_of,
    performance,
    worst_of,
)
from searchrisk.search import Limits
from searchrisk.search.wording import describe_turn

# By default a game shares this many nodes among its steps, so that a long one takes no longer.
NODES_A_GAME, FEWEST_NODES, MOST_NODES = 1_100_000, 200, 3000
STEPS_AT_A_TIME = 64  # a long game's positions would not all fit in memory

Progress = Callable[[int, int], object]


class _Look(NamedTuple):
    """A longer search of the decisions that may be faults of some size."""

    effort: int  # times the nodes of the first search
    loss: float  # that a decision must be able to reach
    steps_each: int  # a game gets one such search for so many steps
    fewest: int

    def room(self, steps: int) -> int:
        return max(steps // self.steps_each, self.fewest)


# The largest of many noisy losses are overstated, so they are measured afresh.
SECOND_LOOK = _Look(14, min(FAULTS.values()), 10, 40)
THIRD_LOOK = _Look(120, FAULTS["blunder"], 55, 8)


class _Moment(NamedTuple):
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
    filled = fill_gaps(record)
    share = NODES_A_GAME // max(len(filled.record.steps), 1)
    nodes = Limits(nodes=nodes).nodes or min(max(share, FEWEST_NODES), MOST_NODES)
    return _Reviewer(filled, nodes, evaluator, progress or (lambda done, total: None)).run()


class _Reviewer:
    def __init__(
        self, filled: Filled, nodes: int, evaluator: EvaluatorSpec, progress: Progress
    ) -> None:
        record, self.doubts, self.ungraded = filled
        self.record, self.nodes, self.evaluator, self.progress = record, nodes, evaluator, progress
        forfeits = record.ending.forfeits if record.ending else ()
        self.left_at = {forfeit.player: forfeit.step for forfeit in forfeits}
        self.verdicts: dict[int, Verdict] = {}
        self.moments: list[_Moment] = []
        self.chances: list[list[float]] = []
        self.luck = np.zeros((len(record.steps), len(record.start.players)))
        self.turns: dict[int, str] = {}  # by its first step, each turn in words
        self.end = record.start
        steps = len(record.steps)
        self.done = 0
        self.total = steps + sum(
            look.effort * look.room(steps) for look in (SECOND_LOOK, THIRD_LOOK)
        )

    def run(self) -> Review:
        self._watch()
        found = self._judge(range(len(self.record.steps)), 1)
        found = self._look_again(SECOND_LOOK, {index: each.loss for index, each in found.items()})
        self._look_again(
            THIRD_LOOK, {index: each.loss + each.margin for index, each in found.items()}
        )
        self.progress(self.total, self.total)
        return self._summary()

    def _look_again(self, look: _Look, losses: dict[int, float]) -> dict[int, Verdict]:
        suspects = [index for index in losses if losses[index] >= look.loss]
        suspects.sort(key=lambda index: -losses[index])
        return self._judge(suspects[: look.room(len(self.record.steps))], look.effort)

    def _watch(self) -> None:
        """Follows the game as one who sees every card and mission."""
        meter, steps = LuckMeter(load_evaluator(self.evaluator)), self.record.steps
        first, turn_start = 0, next(self.record.positions())
        self.end = turn_start
        self.chances.append(meter.chances_of(turn_start.game))
        positions = self.record.positions(ending_truces=True)
        for index, (before, after) in enumerate(itertools.pairwise(positions)):
            self.moments.append(_Moment(before.round, before.game.mover, is_forced(before)))
            self.chances.append(meter.chances_of(after.game))
            game, move, outcome = core_step(before, steps[index])
            self.luck[index], self.end = meter.luck_of(game, move, *outcome), after
            is_new_turn = (after.to_move, after.round) != (before.to_move, before.round)
            if is_new_turn or index + 1 == len(steps):
                moves = [step.move for step in steps[first : index + 1]]
                self.turns[first] = describe_turn(turn_start, moves)
                first, turn_start = index + 1, after

    def _judge(self, indices: Iterable[int], effort: int) -> dict[int, Verdict]:
        def verdict(numbered: tuple[int, Position]) -> tuple[int, Verdict]:
            index, position = numbered
            if self.record.allies_share_sight:
                position = self.record.view(position, position.to_move)
            nodes = 1 if self.moments[index].is_forced else effort * self.nodes
            return index, judge(position, self.record.steps[index].move, nodes, self.evaluator)

        pool, judged = ThreadPoolExecutor(os.cpu_count()), {}
        try:
            for batch in self._batches(set(indices)):
                for index, found in pool.map(verdict, batch):
                    self.verdicts[index] = judged[index] = found
                    self.done += effort
                    self.progress(self.done, self.total)
        finally:
            pool.shutdown(cancel_futures=True)
        return judged

    def _batches(self, indices: set[int]) -> Iterator[list[tuple[int, Position]]]:
        positions = enumerate(self.record.positions(ending_truces=True))
        chosen = (each for each in positions if each[0] in indices)
        while batch := list(itertools.islice(chosen, STEPS_AT_A_TIME)):
            yield batch

    def _decision(self, index: int, turn: int) -> Decision:
        moment, verdict = self.moments[index], self.verdicts[index]
        player = self.record.start.players[moment.seat]
        margin = verdict.margin + self.doubts.get(index, 0)
        grade = FORCED if moment.is_forced else grade_of(verdict.loss, margin)
        if index >= self.left_at.get(player, index + 1):
            grade = FORFEITED
        return Decision(
            step=index,
            round=moment.round,
            player=player,
            move=self.record.steps[index].move,
            best=verdict.best,
            plan=verdict.plan if grade in FAULTS else [],
            value=verdict.value,
            best_value=verdict.best_value,
            loss=verdict.loss,
            grade=grade,
            luck=float(self.luck[index, moment.seat]),
            margin=margin,
            turn=turn,
            played=self.turns[turn] if grade in FAULTS else "",
            better=verdict.better if grade in FAULTS else "",
            inferred=index in self.doubts,
        )

    def _summary(self) -> Review:
        start = self.record.start
        decisions = [
            self._decision(index, first)
            for first, end in itertools.pairwise([*self.turns, len(self.moments)])
            for index in range(first, end)
        ]
        players = [
            performance(player, self.record.seats.get(player), chance, luck, decisions)
            for player, chance, luck in zip(
                start.players, self.chances[0], self.luck.sum(0).tolist(), strict=True
            )
            if player not in start.lineup.neutral
        ]
        ranked = sorted(players, key=lambda each: (not each.decisions, each.error_rate))
        by_player = dict(zip(start.players, zip(*self.chances, strict=True), strict=True))
        return Review(
            record=self.record,
            winner=self.record.ending.winner if self.record.ending else self.end.winner,
            players=players,
            ranking=[each.player for each in ranked],
            worst=worst_of(decisions),
            decisions=decisions,
            chances={each.player: list(by_player[each.player]) for each in players},
            turns=list(self.turns),
            nodes=self.nodes,
            ungraded=[*self.ungraded, *filter(None, [self.record.fault])],
        )
