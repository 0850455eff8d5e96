"""Bots that are other programs, and speak the engine protocol."""

import contextlib
import dataclasses
import itertools
import os
import queue
import shlex
import shutil
import subprocess
import threading
from collections.abc import Sequence
from typing import Any

import msgspec

from searchrisk._plumbing.decoding import LARGEST_FILE, encode_json
from searchrisk._plumbing.guardian import SECONDS_TO_EXIT, guardian_command, kill_with_children
from searchrisk._plumbing.interrupts import receive
from searchrisk._plumbing.names import quote
from searchrisk.bots.base import Bot, BotError
from searchrisk.errors import InputError
from searchrisk.positions import Move, Position
from searchrisk.search import Limits

USUAL_TIMEOUT = 10.0
TURNS_AT_ONCE = 4  # the budgets for so many turns may go on one move


class Program:
    """A running process that answers each line of JSON with one. Any fault ends it."""

    def __init__(self, command: Sequence[str]) -> None:
        try:
            self._process = _start_apart(command, subprocess.PIPE, None)
        except OSError as error:
            raise BotError(f"it cannot start: {error.strerror}") from None
        guardian = guardian_command(self._process.pid)
        self._guardian = _start_apart(guardian, subprocess.DEVNULL, subprocess.DEVNULL)
        self._asked: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()  # None ends the talk
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._talk, daemon=True).start()
        self._ids = itertools.count(1)
        self.is_running = True

    def ask(self, request: dict[str, Any], timeout: float) -> dict[str, Any]:
        number = next(self._ids)
        try:
            line = self._exchange(encode_json({"id": number, **request}, "request"), timeout)
            reply = _read_reply(line, number)
        except BaseException:
            self.stop(patience=0)  # its next line could belong to this request
            raise
        if reply.get("error") is not None:
            raise BotError(str(reply["error"])[:500])
        return reply

    def _exchange(self, request: bytes, timeout: float) -> bytes:
        self._asked.put(request)
        try:
            line = receive(self._answers, timeout)
        except TimeoutError:
            raise BotError(f"no answer within {timeout:g} s") from None
        if not line:
            self.stop()
            raise BotError(f"it ended without an answer (exit status {self._process.returncode})")
        return line

    def _talk(self) -> None:
        """Pipes block, so a thread of its own uses and closes them while the caller keeps time."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        with contextlib.suppress(OSError), requests, replies:
            for request in iter(self._asked.get, None):
                with contextlib.suppress(OSError):  # on Windows a broken pipe is no BrokenPipeError
                    requests.write(request + b"\n")
                    requests.flush()
                lines = iter(lambda: replies.readline(LARGEST_FILE), b"")
                self._answers.put(next((line for line in lines if line.strip()), b""))

    def stop(self, patience: float = SECONDS_TO_EXIT) -> None:
        """Closes its pipes, and kills whatever is left after `patience` seconds."""
        if not self.is_running:
            return
        self.is_running = False
        self._asked.put(None)
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(patience)
        finally:
            kill_with_children(self._process.pid)
            with self._guardian:
                self._guardian.kill()
            self._process.wait()


def _start_apart(
    command: Sequence[str], output: int, errors: int | None
) -> subprocess.Popen[bytes]:
    """In a group of its own, which Ctrl-C does not reach and which can be ended as a whole."""
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=errors,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # the same on Windows
    )


def _read_reply(line: bytes, number: int) -> dict[str, Any]:
    try:
        reply = msgspec.json.decode(line, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        text = line.decode(errors="replace").strip()
        raise BotError(f"its answer is not a JSON object: {quote(text)}") from None
    if reply.get("id") not in (number, None):
        raise BotError(f"it answered request {quote(reply['id'])} instead of {number}")
    return reply


class ProgramBot(Bot):
    """Starts its program when first needed, and again after a fault.

    `timeout` is the seconds that a move may take beyond the time that the request allows.
    """

    def __init__(self, command: Sequence[str], limits: Limits) -> None:
        self.timeout = USUAL_TIMEOUT
        self.limits = limits
        self._command = command
        self._game = ""
        self._program: Program | None = None

    def new_game(self, seed: int) -> None:
        self._game = str(seed)

    def move(self, position: Position) -> Move:
        given = dataclasses.asdict(self.limits)
        limits = {name: value for name, value in given.items() if value is not None}
        if self.limits.is_by_turn:  # a program that predates these refuses the field
            limits["game"] = self._game
        reply = self.ask({"position": position.to_dict(), **limits})
        if "move" not in reply:
            raise BotError(f"its answer has no move: {quote(reply)}")
        move: Move = reply["move"]
        return move

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        return self.running().ask(
            request,
            self.timeout + request.get("time", 0) + TURNS_AT_ONCE * request.get("turn_time", 0),
        )

    def running(self) -> Program:
        if not (self._program and self._program.is_running):
            self._program = self.start()
        return self._program

    def start(self) -> Program:
        return Program(self._command)

    def close(self) -> None:
        if self._program:
            self._program.stop()


def command_bot(argument: str, limits: Limits) -> Bot:
    command = _split_command(argument)
    if not command or "\0" in argument:
        raise InputError("give a command, as in cmd:./my-bot")
    if not (program := _find_program(command[0])):
        raise InputError(f"there is no program {quote(command[0])} that can be run")
    return ProgramBot([program, *command[1:]], limits)


def _find_program(name: str) -> str | None:
    """On Windows, `which` adds an ending such as .exe; before Python 3.12, only to a bare name."""
    is_path = os.sep in name or "/" in name
    endings = os.environ.get("PATHEXT", "").split(";") if is_path else []
    return next(filter(None, (shutil.which(name + ending) for ending in [*endings, ""])), None)


def _split_command(text: str) -> list[str]:
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.escape = words.escape.replace(os.sep, "")  # where it parts folders, it escapes nothing
    try:
        return list(words)
    except ValueError as error:
        raise InputError(str(error).lower()) from None
