"""The engine under fog, teams and the other settings: python -m bench.settings [FIGURE...]"""

import functools
from collections.abc import Callable
from typing import Any

import click
import msgspec

import searchrisk as sr
from bench.strength import Bench, report_rate
from searchrisk._plumbing.workers import Workers
from searchrisk.fuzzy import PERSONALITIES
from searchrisk.search import Limits

# The options of each match. Every table has four players, unless it has a neutral.
SETTINGS: dict[str, dict[str, Any]] = {
    "fog": {"rules": {"fog": True}},
    "fog-with-totals": {"rules": {"fog": True, "show_totals": True}},
    "trench": {"rules": {"trench": True}},
    "portals": {"rules": {"portals": 4}},
    "balanced": {"rules": "balanced"},
    "other-dice": {"rules": {"defense_dice": 3, "attack_faces": [8, 6, 6]}},
    "capital-income": {"rules": {"preset": "capitals", "capital_income": 2}},
    "short-capitals": {"rules": {"goal": {"capitals": 2}}},
    "set-values": {"rules": {"cards": "fixed", "set_values": {"infantry": 8, "mixed": 15}}},
    "rank-by-armies": {"rules": {"rank_by": "armies", "round_limit": 8}},
    "risiko": {"rules": "risiko"},
    "14-missions": {"rules": {"preset": "missions", "mission_deck": 14, "lost_target": "wins"}},
    "one-army-a-turn": {"rules": {"setup_batch": 1}, "start": "claim"},
    "placed-neutral": {
        "rules": {"neutrals": 1, "setup_batch": 2, "neutral_batch": 1},
        "start": "setup",
    },
}
GAMES_A_BATCH = 10


class AssumingTrueDice(sr.Bot):
    """Is shown each position without Balanced Blitz."""

    def __init__(self, bot: sr.Bot) -> None:
        self._bot = bot

    def move(self, position: sr.Position) -> sr.Move:
        rules = msgspec.structs.replace(position.rules, balanced=False)
        return self._bot.move(sr.Position.from_dict(position.to_dict() | {"rules": rules}))


def mixed(bench: Bench, settings: tuple[str, ...]) -> None:
    for name in settings or SETTINGS:
        opponents = 1 if "neutrals" in SETTINGS[name]["rules"] else 3
        label = f"{name}, where a fair share is {1 / (opponents + 1):.0%}"
        bench.at_mixed_tables(label, opponents, **SETTINGS[name])


def teams(bench: Bench) -> None:
    best = _best_personality(bench)
    bench.match(f"two against two of {best}", [bench.engine] * 2 + [best] * 2, teams=2)


def _best_personality(bench: Bench) -> str:
    """Each pair meets the best pair so far."""
    best, *others = (f"fuzzy:{name}" for name in PERSONALITIES)
    for other in others:
        bots = [best, best, other, other]
        wins = sr.match(bots, bench.games, teams=2, seed=bench.seed, workers=bench.workers).wins
        best = best if wins[0] >= wins[2] else other
    return best


def fog(bench: Bench) -> None:
    naive = f"{bench.engine}{',' if ':' in bench.engine else ':'}guessed_armies=0"
    label = "fog, against three that take each hidden territory to hold one army"
    bench.match(label, [bench.engine, *[naive] * 3], rules={"fog": True})


def balanced(bench: Bench) -> None:
    games = range(bench.games)
    batches = (games[first : first + GAMES_A_BATCH] for first in games[::GAMES_A_BATCH])
    with Workers(bench.workers) as pool:
        wins = sum(pool.map(functools.partial(_wins_with_balance, bench), batches))
    report_rate("Balanced Blitz, against the same engine assuming true dice", wins, bench.games)


def _wins_with_balance(bench: Bench, numbers: range) -> int:
    """Duels, with each deal played from both seats. Both engines run in this process."""
    wins = 0
    with sr.make_bot(bench.engine, Limits(time=bench.time, nodes=bench.nodes)) as engine:
        for number in numbers:
            deal, seat = divmod(number, 2)
            start = sr.Position.new(2, rules={"balanced": True}, seed=bench.seed * 10**6 + deal)
            player, rival = start.players[seat], start.players[1 - seat]
            game = sr.play_game(start, {player: engine, rival: AssumingTrueDice(engine)}, deal)
            if game.ending.forfeits:
                raise click.ClickException(f"game {number}: {game.ending.forfeits[0].reason}")
            wins += game.winner == player
    return wins


FIGURES = ("mixed", "teams", "fog", "balanced")


@click.command(help=__doc__)
@click.argument("figures", nargs=-1, type=click.Choice(FIGURES))
@click.option("--games", default=200, show_default=True)
@click.option("--seed", default=2027, show_default=True)
@click.option("--time", default=0.003, show_default=True, help="Seconds a decision.")
@click.option("--nodes", type=int, help="Nodes a decision, in place of the time.")
@click.option("--workers", default=1, show_default=True)
@click.option("--engine", default="expert", show_default=True, help="The bot to measure.")
@click.option("--setting", "settings", multiple=True, type=click.Choice(list(SETTINGS)))
def main(figures: tuple[str, ...], settings: tuple[str, ...], time: float, **options: Any) -> None:
    bench = Bench(time=None if options["nodes"] else time, **options)
    plays: dict[str, Callable[[Bench], None]] = {
        "mixed": functools.partial(mixed, settings=settings),
        "teams": teams,
        "fog": fog,
        "balanced": balanced,
    }
    for name in figures or FIGURES:
        plays[name](bench)


if __name__ == "__main__":
    main()
