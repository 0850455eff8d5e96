"""Clones personalities from their games, tests each clone on other games, and prints Markdown."""

import random
import time
from collections.abc import Iterator

import click

import searchrisk as sr
from searchrisk.anfis import agreement, clone, decisions_of
from searchrisk.fuzzy import PERSONALITIES

COLUMNS = ("personality", "decisions", "clone", "unfitted", "constant", "same attack", "seconds")


def play(name: str, games: int, players: int, chance: random.Random) -> Iterator[sr.Record]:
    """Games of the personality, in a random seat, against others drawn at random."""
    others = [other for other in PERSONALITIES if other != name]
    for _ in range(games):
        start = sr.Position.new(players, seed=chance.getrandbits(32))
        table = chance.sample([name, *chance.sample(others, players - 1)], players)
        seats = {player: f"fuzzy:{bot}" for player, bot in zip(start.players, table, strict=True)}
        bots = {player: sr.make_bot(bot) for player, bot in seats.items()}
        game = sr.play_game(start, bots, chance.getrandbits(32), keep_steps=True)
        yield sr.Record(start, seats, game.steps, game.ending)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("names", nargs=-1)
@click.option("--games", default=200, help="To clone from; half as many again test the clone.")
@click.option("--players", default=4)
@click.option("--seed", default=1)
def main(names: tuple[str, ...], games: int, players: int, seed: int) -> None:
    click.echo(f"| {' | '.join(COLUMNS)} |\n{'| --- ' * len(COLUMNS)}|")
    for name in names or PERSONALITIES:
        chance, bot = random.Random(seed), f"fuzzy:{name}"
        records = list(play(name, games, players, chance))
        began = time.process_time()
        personality = clone(records, bot).personality
        seconds = time.process_time() - began
        others = play(name, games // 2, players, chance)
        test = agreement(personality, (c for game in others for c in decisions_of(game, bot)))
        shares = (test.clone, test.unfitted, test.constant, test.same_attack)
        cells = " | ".join(f"{share:.1%}" for share in shares)
        click.echo(f"| `{name}` | {test.decisions:,} | {cells} | {seconds:.1f} |")


if __name__ == "__main__":
    main()
