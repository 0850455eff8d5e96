"""The training loop: workers play batches of games while this process learns from them."""

import itertools
import math
import os
import random
import time
import warnings
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated

import filelock
import msgspec
import numpy as np
from msgspec import Meta
from threadpoolctl import threadpool_limits

from searchrisk._core.eval.layers import BLOCK, WIDEST
from searchrisk._plumbing.decoding import convert
from searchrisk._plumbing.files import refuse_existing, write_file
from searchrisk._plumbing.workers import Workers
from searchrisk.bots import make_bot
from searchrisk.errors import InputError
from searchrisk.evaluation import SHIPPED_WEIGHTS, Weights
from searchrisk.learning.games import GameBatch
from searchrisk.learning.model import USUAL_WIDTHS, Model
from searchrisk.learning.optimiser import Optimiser
from searchrisk.learning.progress import (
    ANY_START,
    CurvePoint,
    Progress,
    Recipe,
    load_checkpoint,
    save_checkpoint,
)
from searchrisk.learning.samples import Samples, Window
from searchrisk.learning.trials import GAMES_A_BATCH as GAMES_A_TRIAL_BATCH
from searchrisk.learning.trials import Trial
from searchrisk.maps import MapSpec
from searchrisk.positions import Position
from searchrisk.records import Record, load_records
from searchrisk.rules import RulesSpec
from searchrisk.search import Limits

WEIGHTS_FILE, CHECKPOINT_FILE, CURVE_FILE = "network.weights", "checkpoint", "curve.csv"

USUAL_MINUTES = 10
USUAL_NODES = 250  # a run resumes only with the nodes that it began with
GAMES_A_BATCH = 32
RECORDS_A_BATCH = 16  # beside as many league games, which keep the network from forgetting
WINDOW = 600_000  # samples
SAMPLES_A_STEP = 1024
USES_A_SAMPLE = 10
FIRST_RATE, FIRST_RATE_FROM_WEIGHTS, LAST_RATE = 1.5e-3, 6e-4, 3e-5
SHARPNESS = 0.93  # a network is a little surer than the results warrant
CURVE_POINTS = 8
PAST_RIVALS = 3
SECONDS_BETWEEN_CHECKPOINTS = 5

Seed = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Width = Annotated[int, Meta(ge=BLOCK, le=WIDEST, multiple_of=BLOCK)]


def train(
    folder: str | os.PathLike[str],
    *,
    games: int | None = None,
    minutes: float | None = None,
    weights: str | os.PathLike[str] | None = None,
    rivals: Sequence[str | os.PathLike[str]] = (),
    opponents: Sequence[str] = (),
    games_from: str | os.PathLike[str] | None = None,
    players: int | None = None,
    map: MapSpec | None = None,
    rules: RulesSpec | None = None,
    seed: int = 0,
    nodes: int = USUAL_NODES,
    widths: tuple[int, int] | None = None,
    self_play: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Progress:
    """Trains into `folder`, or resumes the run that is there. docs/training.md has the options.

    Ctrl-C saves a checkpoint and returns, with `interrupted` set.
    """
    budget = convert({"games": games, "minutes": minutes}, _Budget)
    opponents = convert(opponents, tuple[str, ...], "opponents")
    for name in opponents:
        make_bot(name, Limits(nodes=nodes)).close()
    like = None
    if convert(self_play, bool, "self_play") and (opponents or games_from):
        raise InputError("`self_play` meets no opponents, and learns from no records")
    if self_play or (players, map, rules) != (None, None, None):
        if not (opponents or self_play):
            raise InputError(
                "`players`, `map` and `rules` say where opponents are met; "
                "name one, or ask for `self_play`"
            )
        like = Position.new(players, map, rules or "classic", seed=0)
    if weights is None and (opponents or games_from or self_play):
        weights = SHIPPED_WEIGHTS  # adapting starts from what is already known
    start = None if weights is None else Weights.load(weights)
    if not isinstance(rivals, list | tuple):
        raise InputError("rivals: expected a list of weights files")
    rival_weights = tuple(Weights.load(rival) for rival in rivals)
    recipe = Recipe(
        convert(seed, Seed, "seed"),
        Limits(nodes=nodes).nodes or USUAL_NODES,
        None if start is None else zlib.crc32(start.values),
        opponents,
        None if games_from is None else Path(games_from).name,
        "" if like is None else f"{like.game.key} {like.rules.to_json()}",
        tuple(zlib.crc32(Weights.read(rival)) for rival in rivals),
    )
    records = [] if games_from is None else list(load_records(games_from))
    widths = None if widths is None else convert(widths, tuple[Width, Width], "widths")
    # The matrices are small, so more threads would only take time from the workers.
    with _sole_use(Path(folder)), threadpool_limits(1), Workers(workers, scheduler) as pool:
        run = _Run(Path(folder), recipe, start, widths, rival_weights)
        return run.train(budget, like, records, pool, progress or (lambda progress: None))


def _sole_use(folder: Path) -> AbstractContextManager[object]:
    """Two runs in one folder would overwrite each other's checkpoints."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        return filelock.FileLock(folder / ".lock").acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"{folder} is in use by another training run") from None


def _first_model(start: Weights | None, widths: tuple[int, int] | None, seed: int) -> Model:
    rng = np.random.default_rng(seed)
    if start is None:
        return Model.untrained(widths or USUAL_WIDTHS, rng)
    widths = widths or start.widths
    if any(new < old for new, old in zip(widths, start.widths, strict=True)):
        raise InputError(f"widths: the first weights have {start.widths}, and can only be widened")
    return Model.from_weights(start).widened(widths, rng)


class _Budget(msgspec.Struct, frozen=True):
    games: Annotated[int, Meta(ge=1, le=10**12)] | None
    minutes: Annotated[float, Meta(gt=0, le=10**7)] | None

    def share_used(self, progress: Progress) -> float:
        minutes = self.minutes or (math.inf if self.games else USUAL_MINUTES)
        used = max(progress.games / (self.games or math.inf), progress.seconds / 60 / minutes)
        return min(used, 1)


class _Run:
    def __init__(
        self,
        folder: Path,
        recipe: Recipe,
        start: Weights | None,
        widths: tuple[int, int] | None,
        rivals: tuple[Weights, ...],
    ) -> None:
        self.folder, self.rivals = folder, rivals
        self.is_curve_locked = False
        self.first_rate = FIRST_RATE if start is None else FIRST_RATE_FROM_WEIGHTS
        if (folder / CHECKPOINT_FILE).exists():
            self.progress, self.optimiser = load_checkpoint(folder / CHECKPOINT_FILE)
            self._check_same_run(recipe, widths)
        else:
            for name in (WEIGHTS_FILE, CURVE_FILE):
                refuse_existing(folder / name)
            self.optimiser = Optimiser(_first_model(start, widths, recipe.seed))
            self.progress = Progress(
                recipe, self.optimiser.mean.to_weights(SHARPNESS, recipe.adapts)
            )
        self.untrained = _first_model(None, self.progress.weights.widths, recipe.seed).to_weights()
        self.progress.interrupted = False
        self.window = Window(WINDOW)
        self.rng = np.random.default_rng([recipe.seed, self.progress.games])

    def _check_same_run(self, recipe: Recipe, widths: tuple[int, int] | None) -> None:
        stored = msgspec.structs.asdict(self.progress.recipe)
        stored["widths"] = self.progress.weights.widths
        asked = msgspec.structs.asdict(recipe) | {"widths": widths or stored["widths"]}
        for field, value in asked.items():
            if value != stored[field] and stored[field] != ANY_START:
                raise InputError(
                    f"{self.folder} holds a run with another `{field}`; "
                    "give the same options to resume it, or choose another folder"
                )

    def train(
        self,
        budget: _Budget,
        like: Position | None,
        records: list[Record],
        pool: Workers,
        report: Callable[[Progress], object],
    ) -> Progress:
        progress = self.progress
        began, saved = time.monotonic() - progress.seconds, time.monotonic()
        progress.done = budget.share_used(progress)
        if progress.done == 1:
            self._save_results()  # the last attempt may have got only as far as the checkpoint
            return progress
        try:
            batches = self._batches(budget, like, records)
            for games, samples in pool.map(GameBatch.play, batches, ahead=2):
                self._learn(samples)
                before = progress.done
                progress.games += games
                progress.seconds = time.monotonic() - began
                progress.done = budget.share_used(progress)
                if int(progress.done * CURVE_POINTS) > int(before * CURVE_POINTS):
                    self._measure(pool)
                if progress.done == 1:
                    break
                if time.monotonic() - saved > SECONDS_BETWEEN_CHECKPOINTS:
                    self._save()
                    saved = time.monotonic()
                report(progress)
        except KeyboardInterrupt:
            progress.interrupted = True
        self._save()
        report(progress)
        return progress

    def _batches(
        self, budget: _Budget, like: Position | None, records: list[Record]
    ) -> Iterator[GameBatch]:
        """Each is made only when a worker needs it, so it plays with the latest weights."""
        progress, recipe = self.progress, self.progress.recipe
        first = progress.games
        shuffled = itertools.cycle(random.Random(first).sample(records, len(records)))
        while (left := min(GAMES_A_BATCH, (budget.games or math.inf) - first)) > 0:
            replayed = tuple(itertools.islice(shuffled, int(min(RECORDS_A_BATCH, left))))
            played = int(min(left - len(replayed), len(replayed) or left))
            yield GameBatch(
                f"{recipe.seed} {first}",
                played,
                recipe.nodes,
                progress.weights,
                tuple(progress.past[-PAST_RIVALS:]),
                self.rivals,
                recipe.opponents,
                like,
                replayed,
                adapts=recipe.adapts,
                self_play=bool(like) and not recipe.opponents,
            )
            first += played + len(replayed)

    def _learn(self, samples: Samples) -> None:
        progress = self.progress
        rate = LAST_RATE + (self.first_rate - LAST_RATE) * (1 - progress.done) ** 2
        self.window.add(samples)
        for _ in range(math.ceil(len(samples.counts) * USES_A_SAMPLE / SAMPLES_A_STEP)):
            loss = self.optimiser.step(self.window.draw(SAMPLES_A_STEP, self.rng), rate)
            progress.loss += (loss - progress.loss) / min(self.optimiser.adam.steps, 500)
        progress.weights = self.optimiser.mean.to_weights(SHARPNESS, progress.recipe.adapts)

    def _measure(self, pool: Workers) -> None:
        progress = self.progress
        games = GAMES_A_TRIAL_BATCH * min(max(progress.games // 1200, 1), 20)
        weights, nodes = progress.weights, progress.recipe.nodes
        progress.past = [*progress.past[-PAST_RIVALS:], weights]
        progress.curve.append(
            CurvePoint(
                progress.games,
                progress.loss,
                Trial(weights, nodes, self.untrained).win_rate(games, pool),
                Trial(weights, nodes).win_rate(games, pool),
                games,
            )
        )

    def _save(self) -> None:
        """The checkpoint goes first: it marks the other two files as this run's own."""
        save_checkpoint(self.folder / CHECKPOINT_FILE, self.progress, self.optimiser)
        self._save_results()

    def _save_results(self) -> None:
        self.progress.weights.save(self.folder / WEIGHTS_FILE, overwrite=True)
        rows = [CurvePoint.__struct_fields__, *map(msgspec.structs.astuple, self.progress.curve)]
        text = "".join(",".join(map(str, row)) + "\n" for row in rows)
        was_locked, self.is_curve_locked = self.is_curve_locked, False
        try:
            write_file(self.folder / CURVE_FILE, text, overwrite=True)
        except PermissionError:  # on Windows, while a spreadsheet shows it
            self.is_curve_locked = True
            if not was_locked:
                warnings.warn(
                    f"{self.folder / CURVE_FILE} is in use. Once it is closed, the next save or "
                    "the same command again brings it up to date",
                    stacklevel=1,
                )
