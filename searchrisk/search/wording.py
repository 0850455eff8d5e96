"""Turns and threats in a player's words."""

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence

from searchrisk.positions import Move, Position
from searchrisk.positions.moves import to_the_end
from searchrisk.search.answers import Aim, Threat, Turn

MOST_NAMED = 3  # of a list in a sentence
EXPECTED = 0.5  # a step with a lower chance is expected to fail
EASY = 0.8  # the hardest battle of a campaign is named if its chance is lower
MINOR_AIMS = ("card", "conquer", "defend")


def rough_percent(chance: float) -> str:
    return "under 1%" if chance < 0.005 else "over 99%" if chance >= 0.995 else f"{chance:.0%}"


def describe_turn(
    start: Position,
    plan: Sequence[Move],
    odds: Sequence[float | None] = (),
    aims: Sequence[Aim] = (),
    falls: Mapping[str, float] = {},
    *,
    spares_set: bool = False,
) -> str:
    """One sentence. Without `odds` it tells a turn that has been played.

    `falls` has each territory's chance of being taken in the turn.
    """
    battles = [
        # A territory that is attacked again and again falls more often than any one attack wins.
        (move["to"], chance and max(chance, falls.get(move["to"], 0)))
        for move, chance in itertools.zip_longest(plan, odds)
        if move["type"] == "attack"
    ]
    great = [aim for aim in aims if aim["kind"] not in MINOR_AIMS][:MOST_NAMED]
    clauses = ["keep the cards"] * spares_set + _opening(start, plan)
    if great:
        clauses += [_attempt(describe_aim(start, aim), aim["chance"]) for aim in great]
    elif battles:
        clauses += _conquests(battles, falls, any(aim["kind"] == "card" for aim in aims))
    elif any(move["type"] == "end_attack" for move in plan):
        clauses.append("stop attacking" if start.game.conquered else "make no attack")
    clauses += _closing(plan)
    sentence = _listed(clauses or ["end the turn"], ", and ")
    warning = _warning(plan[0], battles if great else [], _campaign_length(start, battles, great))
    return sentence[0].upper() + sentence[1:] + warning + "."


def told_apart(turns: Sequence[Turn]) -> list[Turn]:
    """A turn that reads like a better one names the attacks that differ. An exact repeat goes."""
    kept: list[Turn] = []
    best_by_gist: dict[str, Turn] = {}
    for turn in turns:
        twin = best_by_gist.setdefault(_gist(turn), turn)
        own = [
            f"{move['to']} from {move['from']}"
            for move in turn["plan"]
            if move["type"] == "attack" and to_the_end(move) not in map(to_the_end, twin["plan"])
        ]
        summary = turn["summary"]
        if own:
            summary = f"{summary[:-1]}; this way attacks {_some_of(list(dict.fromkeys(own)))}."
        if all(summary != each["summary"] for each in kept):
            kept.append(turn | {"summary": summary})
    return kept


def _gist(turn: Turn) -> str:
    return re.sub(r"[0-9]+%", "", turn["summary"].partition(";")[0].removesuffix("."))


def describe_aim(position: Position, aim: Aim) -> str:
    target = aim["target"]
    match aim["kind"]:
        case "win":
            return "win the game"
        case "eliminate":
            cards = len(position.game.hand(position.players.index(str(target))))
            return f"eliminate {target}" + f" for {cards} card{'s' * (cards > 1)}" * (cards > 0)
        case "take_continent":
            return f"take {target}"
    return f"break {target}"


def describe_threat(position: Position, player: str, aim: Aim) -> str:
    return f"{player} could {describe_aim(position, aim)} ({rough_percent(aim['chance'])})."


def describe_breach(partner: str, gain: float, attack: Turn | None, revenge: Threat | None) -> str:
    points = f"{100 * abs(gain):.1f} points"
    sentence = f"Breaking the truce with {partner} would {'gain' if gain > 0 else 'cost'} {points}"
    if attack:
        sentence += f": {attack['summary'][0].lower()}{attack['summary'][1:]}"
    else:
        sentence = f"No attack on {partner} is worth making, with or without the truce."
    return sentence + (f" Without it, {revenge['summary']}" if revenge else "")


def _listed(parts: Iterable[str], last_joint: str = " and ") -> str:
    *others, last = parts
    return ", ".join(others) + last_joint + last if others else last


def _some_of(parts: list[str]) -> str:
    if len(parts) > MOST_NAMED + 1:
        parts = [*parts[:MOST_NAMED], f"{len(parts) - MOST_NAMED} more"]
    return _listed(parts)


def _attempt(deed: str, chance: float) -> str:
    if chance < EXPECTED:
        return f"try to {deed} ({rough_percent(chance)}, so expected to fail)"
    return f"{deed} ({rough_percent(chance)})"


def _opening(start: Position, plan: Sequence[Move]) -> list[str]:
    match plan[0]["type"]:
        case "claim":
            return [f"claim {plan[0]['territory']}"]
        case "capital":
            return [f"make {plan[0]['territory']} the capital"]
        case "occupy":
            return [f"move {plan[0]['armies']:,} into {(start.occupy or {})['to']}"]
    opening = list(itertools.takewhile(lambda move: move["type"] in ("trade", "place"), plan))
    placed: dict[str, int] = {}
    for move in opening:
        if move["type"] == "place":
            placed[move["territory"]] = placed.get(move["territory"], 0) + move["armies"]
    total = sum(placed.values())
    clauses = []
    if any(move["type"] == "trade" for move in opening):
        clauses.append(f"trade for {total - start.to_place:,}" if placed else "trade")
    if placed:
        parts = [f"{armies:,} on {territory}" for territory, armies in placed.items()]
        clauses.append("put " + "all " * (len(parts) == 1 and total > 2) + _some_of(parts))
    return clauses


def _conquests(
    battles: Sequence[tuple[str, float | None]], falls: Mapping[str, float], earns_card: bool
) -> list[str]:
    chances = {target: falls.get(target, odds) for target, odds in battles if odds is not None}
    targets = list(dict.fromkeys(target for target, _ in battles))
    if not chances:
        return ["attack " + _some_of(targets)]
    if len(targets) == 1:
        return [_attempt(f"take {targets[0]}" + " for a card" * earns_card, chances[targets[0]])]
    likely = [
        f"{target} ({rough_percent(chances[target])})"
        for target in targets
        if chances[target] >= EXPECTED
    ]
    unlikely = [
        _attempt(f"take {target}", chances[target])
        for target in targets
        if chances[target] < EXPECTED
    ]
    return (["take " + _some_of(likely)] if likely else []) + unlikely


def _closing(plan: Sequence[Move]) -> list[str]:
    marches = [
        f"{move['armies']:,} from {move['from']} to {move['to']}"
        for move in plan
        if move["type"] == "fortify"
    ]
    return ["move " + _some_of(marches)] if marches else []


def _campaign_length(
    start: Position, battles: Sequence[tuple[str, float | None]], aims: Sequence[Aim]
) -> int:
    """The battles up to the last one that serves an aim."""
    board, owners = start.map, start.game.owners
    wanted: set[int] = set()
    for aim in aims:
        if aim["kind"] == "win":
            return len(battles)
        if aim["kind"] == "eliminate":
            victim = start.players.index(str(aim["target"]))
            wanted.update(index for index, owner in enumerate(owners) if owner == victim)
        else:
            wanted.update(
                *(each.territories for each in board.continents if each.name == aim["target"])
            )
    names = {board.territories[index] for index in wanted}
    return max(
        (count for count, (target, _) in enumerate(battles, 1) if target in names), default=0
    )


def _warning(first: Move, battles: Sequence[tuple[str, float | None]], campaign: int) -> str:
    """Where the turn is likeliest to stall, and when to give its first battle up."""
    rated = [(chance, target) for target, chance in battles if chance is not None]
    chance, target = min(rated, default=(1, ""))
    warning = ""
    if chance < EXPECTED:
        warning = f"; the attack on {target} is expected to fail ({rough_percent(chance)})"
    elif campaign > 1 and min(rated[:campaign])[0] < EASY:
        chance, target = min(rated[:campaign])
        warning = f"; the hardest battle is for {target} ({rough_percent(chance)})"
    if first.get("stop_at", 1) > 1:
        warning += f"; stop if {first['from']} falls to {first['stop_at']:,}"
    return warning
