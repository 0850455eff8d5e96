"""A bot that is to play here or on a worker, kept from harming the process that it plays for."""

from functools import partial
from typing import NamedTuple

from searchrisk.bots.base import Bot
from searchrisk.bots.hosted import HostedBot, pack
from searchrisk.bots.registry import BotSpec, bot_name, is_built_in, make_bot, runs_user_code
from searchrisk.search import Limits


class Entrant(NamedTuple):
    name: str
    limits: Limits
    is_built_in: bool
    packed: bytes | None  # a user's code, which runs in a process of its own

    @classmethod
    def of(cls, spec: BotSpec, limits: Limits) -> "Entrant":
        name = bot_name(spec)
        packed = pack(partial(make_bot, spec, limits), name) if runs_user_code(spec) else None
        return cls(name, limits, is_built_in(spec), packed)

    def make(self) -> Bot:
        return HostedBot(self.packed) if self.packed else make_bot(self.name, self.limits)
