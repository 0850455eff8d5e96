"""Seats `searchrisk engine` against the Lux Delux bots. docs/lux.md gives the method."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import click
import msgspec

from searchrisk.arena.statistics import wilson_interval
from searchrisk.maps import load_map

HOST_SOURCES = Path(__file__).parent / "host"
# One collector thread and the quick compiler only, to leave the cores to the engine.
JVM_FLAGS = ("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")
FIELD = ("Killbot", "EvilPixie", "Boscoe", "Bort", "Quo")
DEFAULT_SECONDS = 0.003
TALLY_SECONDS = 5


@dataclass(frozen=True)
class Setting:
    opponents: tuple[str, ...]
    flat_cards: bool = False
    random_armies: bool = False


SETTINGS = {
    "flat": Setting(FIELD, flat_cards=True, random_armies=True),
    "progressive": Setting(FIELD),
    "duel": Setting(("EvilPixie",)),
}


class Outcome(msgspec.Struct):
    """One game, as the host reports it."""

    seat: int  # where the measured player sat
    winner: int | None
    decisions: int
    bot_crashes: int


@dataclass
class Tally:
    bots: list[str]  # the measured player, then the others in turn order
    outcomes: list[Outcome] = field(default_factory=list)

    def wins(self) -> list[int]:
        places = Counter(
            (game.winner - game.seat) % len(self.bots)
            for game in self.outcomes
            if game.winner is not None
        )
        return [places[place] for place in range(len(self.bots))]

    def rate(self, wins: int) -> str:
        games = len(self.outcomes)
        low, high = wilson_interval(wins, games)
        return f"{wins} wins in {games} games, {wins / games:.1%} (95%: {low:.1%} to {high:.1%})"

    def headline(self) -> str:
        unfinished = sum(game.winner is None for game in self.outcomes)
        return f"{self.bots[0]}: {self.rate(self.wins()[0])}, {unfinished} unfinished"

    def report(self) -> Iterator[str]:
        yield self.headline()
        for bot, wins in zip(self.bots[1:], self.wins()[1:], strict=True):
            yield f"  {bot}: {self.rate(wins)}"
        yield f"  first seat: {self.rate(sum(game.winner == 0 for game in self.outcomes))}"
        decisions = sum(game.decisions for game in self.outcomes)
        crashes = sum(game.bot_crashes for game in self.outcomes)
        yield f"  {decisions} engine decisions, {crashes} exceptions in the Lux bots"


def board_table() -> str:
    """A row a territory, continent by continent: name, continent, bonus, neighbours."""
    board = load_map("classic")
    names = board.territories
    return "\n".join(
        "\t".join([names[t], each.name, str(each.bonus), *(names[n] for n in board.borders[t])])
        for each in board.continents
        for t in each.territories
    )


def compile_host(classes: Path, out: str) -> None:
    if not (shutil.which("javac") and shutil.which("java")):
        raise click.ClickException("the host needs a JDK, 17 or later, on the PATH")
    flags = [f"-J{flag}" for flag in JVM_FLAGS]
    command = ["javac", *flags, "-implicit:none", "-proc:none", "-cp", str(classes), "-d", out]
    if subprocess.run([*command, *sorted(HOST_SOURCES.glob("*.java"))]).returncode:
        raise click.UsageError(f"--classes: the host does not compile against {classes}")


def play(classes: Path, properties: dict[str, object], engine: list[str]) -> Iterator[Outcome]:
    with tempfile.TemporaryDirectory() as built:
        compile_host(classes, built)
        # The host's Board and Country must come ahead of the SDK's stubs.
        command = ["java", *JVM_FLAGS, "-cp", f"{built}{os.pathsep}{classes}"]
        command += [f"-D{name}={value}" for name, value in properties.items()]
        command += ["com.sillysoft.lux.Host", *engine]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        ) as host:
            assert host.stdin and host.stdout
            host.stdin.write(board_table())
            host.stdin.close()
            for line in host.stdout:
                yield msgspec.json.decode(line, type=Outcome)
        if host.returncode:
            raise click.ClickException("the run stopped early")


def follow(outcomes: Iterator[Outcome], tally: Tally) -> None:
    """Shows a running tally, and reports what was played however the run ends."""
    shown = time.monotonic()
    try:
        for outcome in outcomes:
            tally.outcomes.append(outcome)
            if time.monotonic() - shown >= TALLY_SECONDS:
                click.echo(f"so far {tally.headline()}", err=True)
                shown = time.monotonic()
    finally:
        if tally.outcomes:
            click.echo("\n".join(tally.report()))


def request_fields(seconds: float | None, nodes: int | None, threads: int, bot: str | None) -> str:
    if seconds is None and nodes is None:
        seconds = DEFAULT_SECONDS
    fields = {"time": seconds, "nodes": nodes, "threads": threads, "bot": bot}
    given = {name: value for name, value in fields.items() if value is not None}
    return msgspec.json.encode(given).decode()[1:-1]


def record_prefix(folder: Path, stem: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.glob(f"{stem}*.jsonl")):
        raise click.UsageError(f"--record: {folder} already holds games named {stem}*.jsonl")
    return folder / stem


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option(
    "--classes",
    required=True,
    type=click.Path(exists=True, path_type=Path),
    help="The Lux SDK's compiled classes: a folder or a jar.",
)
@click.option("--setting", required=True, type=click.Choice(list(SETTINGS)))
@click.option("--games", default=600, type=click.IntRange(1, 10**9))
@click.option("--seed", default=1, type=click.IntRange(0, 2**63 - 1))
@click.option(
    "--time",
    "seconds",
    type=click.FloatRange(0, min_open=True),
    help=f"Seconds a decision; {DEFAULT_SECONDS} unless --nodes is given.",
)
@click.option("--nodes", type=click.IntRange(1), help="Nodes a decision, for a repeatable run.")
@click.option("--threads", default=1, type=click.IntRange(1), help="The engine's threads.")
@click.option("--bot", help="The searchrisk bot that the engine plays as.")
@click.option("--engine", help="A command to run in place of `searchrisk engine`.")
@click.option(
    "--fortify",
    default="one_step",
    type=click.Choice(["one_step", "adjacent"]),
    help="The engine's rule. The Lux bots always use one_step.",
)
@click.option(
    "--record",
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder for the games, one JSON Lines file each.",
)
@click.option(
    "--seat",
    type=click.Choice([*FIELD, "Yakool"]),
    help="A Lux bot to seat in the engine's place.",
)
@click.option("--against", type=click.Choice(FIELD), help="A Lux bot to take every other seat.")
def main(
    classes: Path,
    setting: str,
    games: int,
    seed: int,
    seconds: float | None,
    nodes: int | None,
    threads: int,
    bot: str | None,
    engine: str | None,
    fortify: str,
    record: Path | None,
    seat: str | None,
    against: str | None,
) -> None:
    if seat and (bot or engine):
        raise click.UsageError("--seat replaces the engine, so it takes no --bot or --engine")
    chosen = SETTINGS[setting]
    opponents = [against or name for name in chosen.opponents]
    tally = Tally([seat or bot or "searchrisk", *opponents])
    properties: dict[str, object] = {
        "measured": msgspec.json.encode(tally.bots[0]).decode()[1:-1],
        "opponents": ",".join(opponents),
        "flat_cards": chosen.flat_cards,
        "random_armies": chosen.random_armies,
        "games": games,
        "seed": seed,
        "limits": request_fields(seconds, nodes, threads, bot),
        "fortify": fortify,
    }
    if record:
        properties["record_prefix"] = record_prefix(record, f"{setting}-{seed}-")
    command = shlex.split(engine) if engine else [sys.executable, "-m", "searchrisk", "engine"]
    follow(play(classes, properties, [] if seat else command), tally)


if __name__ == "__main__":
    main()
