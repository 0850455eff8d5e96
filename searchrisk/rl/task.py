"""What all of an environment's episodes have in common: the game, the bots and the spaces."""

import contextlib
import itertools
from collections.abc import Mapping, Sequence

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from searchrisk._core.tools.agent_view import AgentView
from searchrisk._plumbing.names import Names, quote
from searchrisk._plumbing.ranges import whole_number
from searchrisk.bots import Bot, BotSpec, CoreBot, make_bot
from searchrisk.errors import InputError
from searchrisk.evaluation import EvaluatorSpec, load_evaluator
from searchrisk.maps import MapSpec
from searchrisk.positions import Position
from searchrisk.positions.cards import KINDS
from searchrisk.rules import RulesSpec
from searchrisk.search import Limits

MOST_AMOUNTS = 1000
USUAL_NODES = 2000  # unlike a time limit, it lets episodes repeat
USUAL_OPPONENT = "threshold"
RENDER_MODES = ("ansi", "human")
# With any of these rules, an observation has a further part.
OBSERVED_SETTINGS = ("fog", "trench", "teams", "portals", "neutral_batch")
REWARDS = Names("reward", ("result", "evaluator"))

Opponents = Mapping[str, BotSpec] | BotSpec


class Task:
    """docs/rl.md describes the arguments. `agents` is None if one agent's seat is to be drawn."""

    def __init__(
        self,
        players: int | Sequence[str] | None,
        map: MapSpec | None,
        rules: RulesSpec,
        bots: Opponents,
        *,
        start: str = "place",
        amounts: int = 5,
        nodes: int = USUAL_NODES,
        reward: str = "result",
        evaluator: EvaluatorSpec = None,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise InputError(f"render_mode: expected ansi or human, got {quote(render_mode)}")
        is_shaped = REWARDS.match(reward, "reward") == "evaluator"
        if evaluator is not None and not is_shaped:
            raise InputError("evaluator: it is for reward='evaluator'")
        self.evaluator = load_evaluator(evaluator) if is_shaped else None
        self.render_mode, self.start = render_mode, start
        self.sample = sample = Position.new(players, map, rules, 0, start)
        self.movers = [name for name in sample.players if name not in sample.lineup.neutral]
        self.agents, self._specs = self._seat(bots)
        self._amounts = whole_number(amounts, "amounts", 2, MOST_AMOUNTS)
        view = self.make_view()
        self.actions, self.observation_size = view.actions, view.observation_size
        self._limits = Limits(nodes=nodes)
        self._core_bots: dict[int, Bot] = {}
        self._cleanup = contextlib.ExitStack()

    def _seat(self, bots: Opponents) -> tuple[list[int] | None, list[BotSpec]]:
        if not isinstance(bots, Mapping):
            return None, [bots] * (len(self.movers) - 1)
        find = self.sample.lineup.player_names.index
        seated = {find(player, "bots"): bot for player, bot in bots.items()}
        if any(seat >= len(self.movers) for seat in seated):
            raise InputError("bots: a neutral player never moves")
        if len(seated) == len(self.movers):
            raise InputError("bots: leave at least one player to an agent")
        free = [seat for seat in range(len(self.movers)) if seat not in seated]
        return free, [seated[seat] for seat in sorted(seated)]

    def check_one_agent(self) -> None:
        if self.agents and len(self.agents) > 1:
            raise InputError("bots: give one bot, or a bot for each player but one")

    def make_bots(self) -> list[Bot]:
        """One table's bots, in turn order. Tables share those of the core, which keep nothing."""
        bots = []
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(self.close)
            for place, spec in enumerate(self._specs):
                bot = self._core_bots.get(place) or self._cleanup.enter_context(
                    make_bot(spec, self._limits)
                )
                if isinstance(bot, CoreBot):
                    self._core_bots[place] = bot
                bots.append(bot)
            on_failure.pop_all()
        return bots

    def close(self) -> None:
        self._cleanup.close()

    def make_view(self) -> AgentView:
        board, rules, players = self.sample.map, self.sample.rules, len(self.sample.players)
        has_settings = any(getattr(rules, name) for name in OBSERVED_SETTINGS)
        return AgentView(
            board.borders,
            len(board.continents),
            players,
            self._amounts,
            rules.portals,
            has_settings,
        )

    def observation_space(self) -> spaces.Space[NDArray[np.float32]]:
        return spaces.Box(0, 1, (self.observation_size,), np.float32)

    def state_space(self) -> spaces.Box:
        return spaces.Box(0, 1, (len(self.movers) * self.observation_size,), np.float32)

    def action_names(self) -> tuple[str, ...]:
        names = self.sample.map.territories
        sets = itertools.combinations_with_replacement(KINDS.names[:4], 3)
        portals = itertools.permutations(range(1, self.sample.rules.portals + 1), 2)
        return (
            *(f"pick {name}" for name in names),
            *(
                f"attack {names[target]} from {name}"
                for name, targets in zip(names, self.sample.map.borders, strict=True)
                for target in targets
            ),
            *(f"attack portal {target} from portal {source}" for source, target in portals),
            *(f"trade {', '.join(kinds)}" for kinds in sets),
            *(f"amount {level}/{self._amounts - 1}" for level in range(self._amounts)),
            "stop",
        )
