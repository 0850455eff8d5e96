"""searchrisk odds: the exact odds of an attack."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

import click

from searchrisk._plumbing.percentages import percent
from searchrisk._plumbing.ranges import whole_number
from searchrisk.battles.dice import TIES
from searchrisk.battles.exact import MOST_ARMIES, Odds, fewest_attackers, odds
from searchrisk.battles.histogram import histogram
from searchrisk.cli.output import json_option, make_console, print_json
from searchrisk.errors import InputError

if TYPE_CHECKING:
    from rich.console import Console

LONGEST_BAR = 40

F = TypeVar("F", bound=Callable[..., Any])


def numbers_option(flag: str, text: str, default: str | None = None) -> Callable[[F], F]:
    def read(context: click.Context, option: click.Parameter, given: str | None) -> object:
        parts = given.strip("[] ").split(",") if given else None
        return parts and [parse_number(part, str(option.name)) for part in parts]

    return click.option(flag, default=default, metavar="N[,N...]", help=text, callback=read)


@click.command()
@click.argument("attackers")
@click.argument("defenders", type=int, nargs=-1, required=True)
@click.option("--stack", is_flag=True, help="ATTACKERS counts the army that stays behind too.")
@click.option("--attack-dice", default=3, show_default=True, help="The most that it rolls, 1 to 4.")
@numbers_option("--defense-dice", "Likewise; or a number for each territory.  [default: 2]", "2")
@click.option("--capital-defense-dice", type=int, help="The last territory is such a capital.")
@click.option("--faces", default=6, show_default=True, help="The faces of each die.")
@numbers_option("--attack-faces", "Those of the attacker's first die, its second...")
@numbers_option("--defense-faces", "Likewise.")
@numbers_option("--attack-bonus", "Added to the attacker's highest die, its second highest...")
@numbers_option("--defense-bonus", "Likewise.")
@click.option("--ties", type=click.Choice(TIES.names, False), default="defender", help="Who wins.")
@click.option("--balanced", is_flag=True, help="Balanced Blitz, of RISK: Global Domination 3.3.")
@click.option("--stop-at", default=1, help="Stop once the stack holds this many armies or fewer.")
@click.option("--reserve", default=1, help="Keep this many of the stack at home, rolling no dice.")
@json_option
def command(
    attackers: str,
    defenders: tuple[int, ...],
    stack: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """The exact odds of an attack on a territory, or on several in a row.

    ATTACKERS does not count the army that stays behind. Give a percentage instead to find the
    fewest attackers that win so often.

    \b
    searchrisk odds 10 10
    searchrisk odds --stack 30 5 1 8
    searchrisk odds 80% 7
    """
    wanted = parse_percentage(attackers)
    if wanted is not None:
        count = fewest_attackers(wanted, defenders, **options)
    elif stack:
        count = whole_number(parse_number(attackers, "stack"), "stack", 2, MOST_ARMIES + 1) - 1
    else:
        count = parse_number(attackers, "attackers")
    result = odds(count, defenders, **options)
    if as_json:
        print_json(as_report(result))
        return
    console = make_console()
    lead = [] if wanted is None else [f"The fewest attackers for {attackers}: {count:,}."]
    console.print("\n".join([*lead, *describe(result, **options), ""]), soft_wrap=True)
    draw_histogram(console, result)


def parse_number(text: str, field: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise InputError(f"{field}: expected a whole number, got {text[:40]!r}") from None


def parse_percentage(text: str) -> float | None:
    if not text.endswith("%"):
        return None
    try:
        if 0 < (chance := float(text[:-1]) / 100) < 1:
            return chance
    except ValueError:
        pass
    raise InputError(f"chance: expected a percentage above 0% and below 100%, got {text[:40]!r}")


def as_report(result: Odds) -> dict[str, object]:
    return {
        "win": result.win,
        "attackers": result.attackers,
        "stack": result.attackers + 1,
        "defenders": result.defenders,
        "conquests": result.conquests,
        "attacker_losses": result.attacker_losses,
        "defender_losses": result.defender_losses,
        "endings": [ending._asdict() for ending in result.endings],
    }


def describe(result: Odds, stop_at: int, reserve: int, balanced: bool, **dice: Any) -> list[str]:
    chain = ", then ".join(f"{armies:,}" for armies in result.defenders)
    attackers = f"{result.attackers:,} attacker{'s' * (result.attackers > 1)}"
    lines = [
        f"{attackers} against {chain}: {percent(result.win)} to win",
        f"The army that stays behind is not counted: the whole stack is {result.attackers + 1:,}.",
        *describe_dice(dice),
    ]
    if balanced:
        lines.append("Balanced Blitz shapes a battle fought to the end; a stop means true dice.")
    if reserve > 1:
        lines.append(f"{reserve:,} armies of the stack stay at home and roll no dice.")
    if stop_at > 1:
        lines.append(f"The attack stops once the stack holds {stop_at:,} or fewer.")
    if len(result.defenders) > 1:
        chances = ", ".join(map(percent, result.conquests))
        lines.append(f"With one army left on each, the territories fall at {chances}.")
    lines.append(
        f"Expected losses: {result.attacker_losses:,.1f} attackers"
        f" and {result.defender_losses:,.1f} defenders."
    )
    return lines


def describe_dice(dice: dict[str, Any]) -> Iterator[str]:
    def in_turn(option: str, form: str = "{}") -> str:
        return ", then ".join(map(form.format, dice[option]))

    if dice["attack_dice"] != 3:
        yield f"The attacker rolls up to {dice['attack_dice']} dice."
    if set(dice["defense_dice"]) != {2}:
        yield f"The defender rolls up to {in_turn('defense_dice')} dice."
    if dice["capital_defense_dice"]:
        yield f"The last territory is a capital, with {dice['capital_defense_dice']} dice."
    if dice["faces"] != 6:
        yield f"The dice have {dice['faces']} faces."
    for side, roller in ("attack", "attacker"), ("defense", "defender"):
        if dice[f"{side}_faces"]:
            yield f"From the first on, the {roller}'s dice have {in_turn(f'{side}_faces')} faces."
        if dice[f"{side}_bonus"]:
            bonus = in_turn(f"{side}_bonus", "{:+}")
            yield f"From the highest on, the {roller}'s dice get {bonus}."
    if dice["ties"] == "attacker":
        yield "The attacker wins ties."


def draw_histogram(console: "Console", result: Odds) -> None:
    from rich.table import Column, Table

    bars = histogram(result.endings)
    scale = min(LONGEST_BAR, console.width // 3) / max(bar.chance for bar in bars)
    block = "#" if console.options.ascii_only else "█"
    columns = [Column(header, justify="right", overflow="fold") for header in ("left", "chance")]
    table = Table(Column("ending", overflow="fold"), *columns, Column(overflow="crop"), box=None)
    for bar in bars:
        left = f"{bar.fewest:,}" + (f" to {bar.most:,}" if bar.most > bar.fewest else "")
        table.add_row(
            "won, attackers" if bar.won else "failed, defenders",
            left,
            percent(bar.chance),
            block * round(bar.chance * scale),
            style="green" if bar.won else "red",
        )
    console.print(table)
