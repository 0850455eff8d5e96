"""Who answers a request for a move: the engine, a built-in bot, or one that was given a name."""

import contextlib
import random
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

from cachetools import LRUCache

from searchrisk._plumbing.names import Names
from searchrisk._plumbing.seeds import derived_seed
from searchrisk.advice import FULL_STRENGTH, ask_bot, best_move
from searchrisk.evaluation import EvaluatorSpec
from searchrisk.positions import Move, Position, refuse_unknown_set
from searchrisk.search import Limits, engine_policy

if TYPE_CHECKING:
    from searchrisk.bots import Bot, BotSpec
    from searchrisk.bots.program import ProgramBot

MOST_GAMES = 64  # that are remembered; the one left alone longest is forgotten first


class Players:
    """`bots` come from whoever starts the engine, so they may read files and run programs.

    One that cannot be loaded raises InputError at once.
    """

    def __init__(self, evaluator: EvaluatorSpec = None, bots: Mapping[str, str] = {}) -> None:
        self._evaluator = evaluator
        self._names = Names("bot", list(bots))
        self._specs = dict(bots)
        self._programs: dict[str, ProgramBot] = {}  # kept running, as they are slow to start
        self._seated: LRUCache[tuple[str | None, str, Limits], Bot] = LRUCache(MOST_GAMES)
        with contextlib.ExitStack() as stack:
            for name, spec in bots.items():
                self._load(name, spec, stack)
            self._cleanup = stack.pop_all()

    def _load(self, name: str, spec: str, stack: contextlib.ExitStack) -> None:
        # An engine with no bots starts a fifth sooner without these.
        from searchrisk.bots.entrant import Entrant
        from searchrisk.bots.program import ProgramBot

        bot = stack.enter_context(Entrant.of(spec, Limits()).make())
        if isinstance(bot, ProgramBot):
            self._programs[name] = bot

    def advise(
        self, position: Position, bot: str, seed: int | None, limits: Limits, **options: Any
    ) -> dict[str, Any]:
        """`options` are those of `best_move`."""
        is_named = bool(self._names.matches(bot))
        spec = self._named(self._names.match(bot), limits) if is_named else bot
        if spec == FULL_STRENGTH:
            options["evaluator"] = self._evaluator
        elif seed is None:
            seed = random.SystemRandom().getrandbits(64)
        return best_move(
            position,
            time=limits.time,
            depth=limits.depth,
            nodes=limits.nodes,
            threads=limits.threads,
            bot=spec,
            seed=seed or 0,
            trusted=is_named,
            **options,
        ).to_dict()

    def play(
        self, position: Position, bot: str, seed: int | None, limits: Limits, game: str | None
    ) -> dict[str, Any]:
        """The move of a bot that keeps its plan for the turn, as long as `game` stays the same."""
        refuse_unknown_set(position)
        seated = self._seated.get((game, bot, limits)) or self._seat(position, bot, seed, limits)
        if game is not None:
            self._seated[game, bot, limits] = seated
        return ask_bot(position, seated, self._evaluator).to_dict()

    def _seat(self, position: Position, bot: str, seed: int | None, limits: Limits) -> "Bot":
        from searchrisk.bots import CoreBot, make_bot

        is_named = bool(self._names.matches(bot))
        spec = self._named(self._names.match(bot), limits) if is_named else bot
        if spec == FULL_STRENGTH:
            return CoreBot(engine_policy(FULL_STRENGTH, limits, self._evaluator))
        seated = make_bot(spec, limits, trusted=is_named)
        seed = random.SystemRandom().getrandbits(64) if seed is None else seed
        seated.new_game(derived_seed(seed, position.seen_by(position.to_move).game.key))
        return seated

    def _named(self, name: str, limits: Limits) -> "BotSpec":
        if program := self._programs.get(name):
            program.limits = limits
            return _Lent(program)
        return self._specs[name]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._cleanup.close()


class _Lent:
    """A bot that its borrower cannot close."""

    def __init__(self, bot: "Bot") -> None:
        self._bot = bot

    def new_game(self, seed: int) -> None:
        self._bot.new_game(seed)

    def move(self, position: Position) -> Move:
        return self._bot.move(position)
