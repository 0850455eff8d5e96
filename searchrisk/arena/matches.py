"""Plays a match."""

import contextlib
import os
import random
import time as clock
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from searchrisk._core.game.board import MAX_PLAYERS
from searchrisk._plumbing.decoding import convert, decode_json, encode_json
from searchrisk._plumbing.workers import Workers
from searchrisk.arena.recording import record_writer
from searchrisk.arena.results import MatchResult
from searchrisk.arena.schedule import Outcome, Schedule
from searchrisk.arena.statistics import Sprt
from searchrisk.bots import BotSpec
from searchrisk.bots.entrant import Entrant
from searchrisk.bots.program import USUAL_TIMEOUT
from searchrisk.errors import InputError
from searchrisk.maps import MapSpec
from searchrisk.positions import Position
from searchrisk.rules import RulesSpec, load_rules
from searchrisk.search import Limits

USUAL_GAMES = 100
USUAL_SPRT_GAMES = 100_000
MOST_GAMES = 10**9
USUAL_TIME = 0.003
BATCH_SECONDS = 0.1
SEEDS = 2**53  # too many for a bot to try, and exact in any reader of JSON


def match(
    bots: Sequence[BotSpec],
    games: int | None = None,
    *,
    map: MapSpec | None = None,
    rules: RulesSpec = "classic",
    teams: int | None = None,
    start: str = "place",
    seed: int | None = None,
    time: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    turn_time: float | None = None,
    turn_nodes: int | None = None,
    timeout: float = USUAL_TIMEOUT,
    sprt: tuple[float, float] | None = None,
    record: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[MatchResult], object] | None = None,
) -> MatchResult:
    """Plays each deal once for each seat, with the bots rotated. docs/matches.md has the options.

    Ctrl-C returns what has been played, with `interrupted` set. So does a fault that ends the
    match early, such as a lost cluster or a full disk; it also sets `error`, and warns.
    """
    if isinstance(bots, str) or not isinstance(bots, Sequence) or not 2 <= len(bots) <= MAX_PLAYERS:
        raise InputError(f"bots: a match takes a list of 2 to {MAX_PLAYERS} bots")
    if games is None:
        games = -(-(USUAL_SPRT_GAMES if sprt else USUAL_GAMES) // len(bots)) * len(bots)
    if teams is not None:
        rules = msgspec.structs.replace(load_rules(rules), teams=_checked(teams, int, "teams"))
    sample = Position.new(len(bots), map, rules, 0, start)
    if sample.teams and len(bots) % len(sample.teams):
        raise InputError(f"teams: {len(bots)} bots do not make {len(sample.teams)} equal teams")
    sides = len(sample.teams or bots)
    limits = Limits(time, depth, nodes, turn_time=turn_time, turn_nodes=turn_nodes)
    limits = Limits(time=USUAL_TIME) if limits == Limits() else limits
    schedule = Schedule(
        tuple(Entrant.of(bot, limits) for bot in bots),
        sample.map,
        sample.rules,
        start,
        random.SystemRandom().randrange(SEEDS) if seed is None else _checked(seed, int, "seed"),
        _checked(timeout, Annotated[float, Meta(gt=0, le=10**6)], "timeout"),
        bool(record),
    )
    result = MatchResult(
        [entrant.name for entrant in schedule.entrants],
        schedule.seed,
        _checked(games, Annotated[int, Meta(ge=1, le=MOST_GAMES)], "games"),
        None if sprt is None else Sprt(sides, *_checked(sprt, tuple[float, float], "sprt")),
        schedule.teams,
    )
    began = clock.perf_counter()
    try:
        with contextlib.ExitStack() as stack:
            stack.callback(schedule.dismiss_bots)
            schedule.check_bots()
            save = record and stack.enter_context(record_writer(Path(record), result.planned))
            pool = stack.enter_context(Workers(workers, scheduler))
            pool.at_exit(schedule.dismiss_bots)
            _play(schedule, pool, result, save or None, progress)
    except KeyboardInterrupt:
        result.interrupted = True
    except (InputError, OSError) as error:
        if not result.games:
            raise
        result.interrupted, result.error = True, str(error)
        warnings.warn(f"the match ended early: {error}", RuntimeWarning, stacklevel=2)
    result.seconds = clock.perf_counter() - began
    return result


def _checked(value: object, type: Any, field: str) -> Any:
    return convert(decode_json(encode_json(value, field)), type, field)  # numpy's numbers too


def _play(
    schedule: Schedule,
    pool: Workers,
    result: MatchResult,
    save: Callable[[int, bytes], object] | None,
    progress: Callable[[MatchResult], object] | None,
) -> None:
    for outcomes in _batches(schedule, pool, result.planned):
        for outcome in outcomes:
            if save and outcome.record:
                save(result.games + 1, outcome.record)
            result.add(outcome)
            if result.sprt and result.sprt.has_ended:
                return
        if progress:
            progress(result)


def _batches(schedule: Schedule, pool: Workers, games: int) -> Iterator[list[Outcome]]:
    """Batches grow until one takes BATCH_SECONDS. Their size has no effect on any game."""
    size = 1

    def ranges() -> Iterator[range]:
        numbers = range(0)
        while numbers := range(numbers.stop, min(numbers.stop + size, games)):
            yield numbers

    for outcomes, seconds in pool.map(schedule.play, ranges(), ahead=8):
        fitting = int(BATCH_SECONDS * len(outcomes) / max(seconds, 1e-6))
        size = max(1, min(fitting, 4 * len(outcomes)))
        yield outcomes
