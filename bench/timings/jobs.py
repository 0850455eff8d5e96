"""Each feature as a job for each interface that reaches it."""

import base64
import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

import searchrisk as sr
from bench.timings.interfaces import Job, Servers, command
from searchrisk import rl
from searchrisk.anfis import clone
from searchrisk.battles.exact import MOST_ARMIES
from searchrisk.maps.inline import read_inline
from searchrisk.maps.synthetic import random_map
from searchrisk.positions.position import read_move
from searchrisk.prolog import to_prolog
from searchrisk.records import Step

PYTHON, CLI, PROTOCOL, WEB = "Python", "command line", "protocol", "web"

Rows = Iterator[tuple[str, str, Job]]  # feature, interface, job


class Size(NamedTuple):
    territories: int
    players: int
    stack: int  # on every territory

    def __str__(self) -> str:
        return " / ".join(f"{count:,}" for count in self)

    def position(self) -> sr.Position:
        board = "classic" if self.territories == 42 else random_map(self.territories, 902)
        data = sr.Position.new(self.players, board, seed=1).to_dict()
        for holding in data["territories"].values():
            holding["armies"] = self.stack
        return sr.Position.from_dict(data | {"phase": "attack"})


class Game(NamedTuple):
    territories: int
    moves: int

    def __str__(self) -> str:
        return " / ".join(f"{count:,}" for count in self)

    def record(self) -> sr.Record:
        """Players who take a territory a turn, and spare the weak, play for ever."""
        rng, start = np.random.default_rng(1), Size(self.territories, 4, 5).position()
        start = sr.Position.from_dict(start.to_dict() | {"rules": {"round_limit": 10**6}})
        record, position, bot = sr.Record(start), start, sr.make_bot("threshold")
        bot.new_game(1)
        while len(record.steps) < self.moves:
            move = bot.move(position)
            if move["type"] == "attack":
                owners = position.game.owners
                is_weak = owners.count(owners[read_move(position, move)[2]]) < 6
                move = {"type": "end_attack"} if is_weak or position.game.conquered else move
            position, luck = position.play(move, rng)
            record.steps.append(Step(move, **luck))
        return record


def _saved(folder: Path, name: str, text: str) -> Path:
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def _flags(options: dict[str, object]) -> list[str]:
    return [f"--{name}={value}" for name, value in options.items()]


def _uploaded(file: Path) -> str:
    return base64.b64encode(file.read_bytes()).decode()


def board_jobs(size: Size, folder: Path, servers: Servers) -> Rows:
    position = size.position()
    yield from _reading(position, folder, servers)
    yield from _moving(position, min(size.stack, MOST_ARMIES), servers)
    yield from _advising(position, folder / "position.json", servers)
    yield from _playing(position, folder, servers)
    yield from _making(position, folder)


def _reading(position: sr.Position, folder: Path, servers: Servers) -> Rows:
    data, board, players = position.to_dict(), position.map, position.players
    inline, setup = board.to_dict(), {"map": data["map"], "rules": "classic"}
    map_file = _saved(folder, "map.json", json.dumps(inline))
    file = _saved(folder, "position.json", json.dumps(data))
    sheet = _saved(folder, "position.csv", position.to_sheet())
    yield "read a map", PYTHON, Job(lambda: read_inline(inline))
    yield "read a map", CLI, command("map", map_file)
    yield "deal", PYTHON, Job(lambda: sr.Position.new(players, board, seed=1))
    yield "deal", CLI, command("new", "--map", map_file, "--players", len(players))
    yield "deal", WEB, servers.page("deal", players=players, **setup)
    yield "`from_dict`", PYTHON, Job(lambda: sr.Position.from_dict(data))
    yield "open JSON", PYTHON, Job(lambda: sr.Position.load(file))
    yield "open JSON", WEB, servers.page("open_position", content=_uploaded(file))
    yield "open a sheet", PYTHON, Job(lambda: sr.Position.load(sheet, map=board))
    sent = {"content": _uploaded(sheet), "map": data["map"], "players": players}
    yield "open a sheet", WEB, servers.page("open_sheet", **sent)
    yield "draw", PYTHON, Job(position.to_svg)
    yield "draw", WEB, servers.page("table", map=data["map"], players=players)
    yield "Prolog facts", PYTHON, Job(lambda: to_prolog(position))
    yield "Prolog facts", CLI, command("facts", file)


def _moving(position: sr.Position, armies: int, servers: Servers) -> Rows:
    move, rng = position.legal_moves()[0], np.random.default_rng(1)
    yield "odds", PYTHON, Job(lambda: sr.odds(armies, armies))
    yield "odds", CLI, command("odds", armies, armies)
    yield "odds", WEB, servers.page("calculate", attackers=armies, defenders=[armies], dice={})
    yield "`legal_moves`", PYTHON, Job(position.legal_moves)
    yield "`outcomes`", PYTHON, Job(lambda: position.outcomes(move))
    yield "apply an attack", PYTHON, Job(lambda: position.apply(move, rng))
    yield "apply an attack", WEB, servers.page("play", position=position.to_dict(), move=move)


def _advising(position: sr.Position, file: Path, servers: Servers) -> Rows:
    data = position.to_dict()
    for feature, name, value in (
        ("best move, least search", "nodes", 1),
        ("best move, 10,000 nodes", "nodes", 10_000),
        ("a personality's move", "bot", "fuzzy:planner"),
    ):
        option = {name: value}
        yield feature, PYTHON, Job(lambda option=option: sr.best_move(position, **option))
        yield feature, CLI, command("move", file, f"--{name}", value)
        yield feature, PROTOCOL, servers.protocol(position=data, **option)
        if name == "nodes":
            yield feature, WEB, servers.page("analyse", position=data, nodes=value)


def _playing(position: sr.Position, folder: Path, servers: Servers) -> Rows:
    bots, board = ["fuzzy:planner"] * len(position.players), position.map
    rules = '{"round_limit": 10}'
    match = {"games": 1, "map": folder / "map.json", "rules": rules, "seed": 1, "workers": 1}
    yield "a game of 10 rounds", PYTHON, Job(lambda: sr.match(bots, **match))
    yield "a game of 10 rounds", CLI, command("match", *bots, *_flags(match))
    start = sr.Position.new(len(bots), board, seed=1).to_dict()
    yield "a personality's turn", WEB, servers.page("bot_turn", position=start, bot=bots[0])
    options = {"games": 2, "rounds": 1, "workers": 1}
    yield "rollout of 2 games a move", PYTHON, Job(lambda: sr.rollout(position, **options))
    yield (
        "rollout of 2 games a move",
        CLI,
        command("rollout", folder / "position.json", *_flags(options)),
    )
    env, chance = rl.env(players=position.players, map=board), random.Random(1)

    def hundred_steps() -> None:
        env.reset(seed=1, options={"position": position})
        for _ in env.agent_iter(100):
            observation, _, *ended, _ = env.last()
            legal = np.flatnonzero(observation["action_mask"])
            env.step(None if any(ended) else chance.choice(legal))

    yield "100 RL steps", PYTHON, Job(hundred_steps)


def _making(position: sr.Position, folder: Path) -> Rows:
    board = position.map
    size = len(board.territories)
    yield "generate a map", PYTHON, Job(lambda: sr.generate_map(size, seed=1))
    order = {"territories": size, "seed": 1, "games": 0}
    yield "generate a map", CLI, command("generate", "map", *_flags(order))
    yield "generate a puzzle", PYTHON, Job(lambda: sr.generate_puzzle(board, seed=1))
    order = {"map": folder / "map.json", "seed": 1}
    yield "generate a puzzle", CLI, command("generate", "puzzle", *_flags(order))

    def adapt() -> None:
        table = {"players": len(position.players), "map": board, "rules": {"round_limit": 10}}
        with tempfile.TemporaryDirectory() as run:
            sr.train(run, games=48, opponents=["fuzzy:planner"], workers=1, **table)

    yield "train on 48 games", PYTHON, Job(adapt)


def record_jobs(game: Game, folder: Path, servers: Servers) -> Rows:
    record = game.record()
    file = _saved(folder, "game.jsonl", record.to_bytes().decode())
    steps = [json.loads(line) for line in file.read_bytes().splitlines()[1:]]
    start = record.start.to_dict()
    yield "write", PYTHON, Job(record.to_bytes)
    yield "write", WEB, servers.page("write_record", start=start, seats={}, steps=steps)
    yield "load and replay", PYTHON, Job(lambda: sr.Record.load(file).end)
    yield "show a move", WEB, servers.page("moment", content=_uploaded(file), step=game.moves - 1)
    yield "review, 20 nodes a move", PYTHON, Job(lambda: sr.review(record, nodes=20))
    yield "review, 20 nodes a move", CLI, command("review", file, "--nodes", 20)
    yield "clone a player", PYTHON, Job(lambda: clone([record], "red"))
    out = ("--out", folder / "red.fuzzy", "--overwrite")
    yield "clone a player", CLI, command("clone", file, "--player", "red", *out)
    if game == (42, 1000):
        yield "review, usual search", WEB, servers.page("review_game", content=_uploaded(file))
