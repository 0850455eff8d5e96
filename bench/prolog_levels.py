"""Plays duels between the Prolog levels, and prints the results as Markdown."""

import click

import searchrisk as sr
from searchrisk.prolog import LEVELS

PAIRS = (("hard", "medium"), ("medium", "easy"), *((level, level) for level in LEVELS))


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--games", default=400, help="For each pair.")
@click.option("--rules", default='{"goal": {"territories": 24}}')
@click.option("--seed", default=1)
def main(games: int, rules: str, seed: int) -> None:
    click.echo("| duel | first one's wins | finished |\n| --- | --- | --- |")
    for pair in PAIRS:
        bots = [f"prolog:{level}" for level in pair]
        result = sr.match(bots, games, rules=rules, seed=seed, workers=1)
        if any(result.forfeits):
            raise click.ClickException(f"a bot forfeited: {result.forfeits}")
        click.echo(
            f"| `{pair[0]}` v `{pair[1]}` | {result.wins[0] / games:.1%} "
            f"| {1 - result.unfinished / games:.1%} |"
        )


if __name__ == "__main__":
    main()
