"""Runs a user's Python bot in a process of its own, where a crash or a hang harms nothing else."""

import base64
import contextlib
import os
import pickle
import random
import sys
import traceback
from collections.abc import Callable
from typing import Any

from searchrisk._plumbing.decoding import decode_json, encode_json
from searchrisk._plumbing.names import quote
from searchrisk.bots.base import Bot
from searchrisk.bots.program import Program, ProgramBot
from searchrisk.bots.python import describe_error
from searchrisk.errors import InputError
from searchrisk.positions import Position
from searchrisk.search import Limits

SECONDS_TO_LOAD = 120.0
_HOST = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


def pack(maker: Callable[[], Bot], name: str) -> bytes:
    """What makes the bot, as it travels to other processes."""
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(maker))
    except Exception as error:
        raise InputError(
            f"bot {quote(name)}: it cannot be copied to another process "
            f"({describe_error(error)}); pass its class instead"
        ) from error


class HostedBot(ProgramBot):
    """Raises InputError at once if the bot cannot be loaded."""

    def __init__(self, packed: bytes) -> None:
        super().__init__([sys.executable, "-c", _HOST, *map(str, sys.path)], Limits())
        self._greeting = {"load": packed}
        self.running()

    def start(self) -> Program:
        program = super().start()
        try:
            program.ask(self._greeting, SECONDS_TO_LOAD)
        except InputError:
            program.stop()
            raise
        return program

    def new_game(self, seed: int) -> None:
        self.ask({"new_game": seed})


def serve() -> None:
    """The other end of a HostedBot."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what the bot prints goes to standard error
    sys.stdout = sys.stderr
    with contextlib.ExitStack() as stack:
        bot = None
        for request in map(decode_json, requests):
            try:
                bot = bot or stack.enter_context(_load(request))
                reply = encode_json(_answer(bot, request), "move")
            except Exception as error:
                reply = encode_json({"error": _locate(error)}, "error")
            replies.write(reply + b"\n")
            replies.flush()


def _load(request: dict[str, Any]) -> Bot:
    maker: Callable[[], Bot] = pickle.loads(base64.b64decode(request["load"]))
    return maker()


def _answer(bot: Bot, request: dict[str, Any]) -> dict[str, Any]:
    if "position" in request:
        return {"move": bot.move(Position.from_dict(request["position"]))}
    if "new_game" in request:
        # The process is the bot's alone, so even the global generators can be made to repeat.
        random.seed(request["new_game"])
        if "numpy" in sys.modules:
            sys.modules["numpy"].random.seed(request["new_game"] % 2**32)
        bot.new_game(request["new_game"])
    return {}


def _locate(error: Exception) -> str:
    """The error, with the last line of the user's code that it passed through."""
    package = os.path.dirname(os.path.dirname(__file__)) + os.sep  # noqa: PTH120
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(package)]
    if not own:
        return str(error) if isinstance(error, InputError) else describe_error(error)
    return f"{describe_error(error)} ({own[-1].filename}, line {own[-1].lineno})"
