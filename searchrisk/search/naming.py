"""Names what the core found: its numbers for moves, players and places become an Analysis."""

import collections
import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING

from searchrisk.errors import InputError
from searchrisk.positions import Move, Position, checked_position, refuse_unknown_set
from searchrisk.positions.moves import ATTACK, TRADE
from searchrisk.positions.position import with_game
from searchrisk.search.alternatives import list_alternatives
from searchrisk.search.answers import Aim, Analysis, Threat, Turn
from searchrisk.search.openings import Opening
from searchrisk.search.wording import describe_threat, describe_turn, told_apart

if TYPE_CHECKING:
    from searchrisk._core.advice.description import Advice
    from searchrisk._core.advice.report import Found, FoundTurn

MOST_THREATS = 6
GRAVITY = ("win", "eliminate", "break_continent", "take_continent")
WORTH_SAYING = 0.1


def name_answer(
    position: Position, found: "Found", asked: Sequence[Opening], is_exact: bool
) -> Analysis:
    may_trade = any(move[0] == TRADE for move, _ in found["first_moves"])
    turns = told_apart([name_turn(position, turn, may_trade, is_exact) for turn in found["turns"]])
    alternatives = list_alternatives(position, found, asked, is_exact)
    if alternatives[0]["move"] != turns[0]["plan"][0]:  # its placements were joined
        joined = alternatives[0] | {"move": turns[0]["plan"][0]}
        is_asked = any(each.moves == [alternatives[0]["move"]] for each in asked)
        others = alternatives[not is_asked :]
        alternatives = [
            joined,
            *(each for each in others if each["move"] != joined["move"] or "moves" in each),
        ]
    analysis = Analysis(
        move=turns[0]["plan"][0],
        win_probability=_chances(position, found["chances"], turns[0]["value"]),
        plan=turns[0]["plan"],
        alternatives=alternatives,
        depth=found["depth"],
        nodes=found["nodes"],
        time=0,
        margin=turns[0]["margin"],
        turns=turns,
        threats=name_threats(position, found["turns"][0])[:MOST_THREATS],
        cut_short=not found["is_settled"],
    )
    seen = with_game(position, found["turns"][0]["steps"][0][0])
    return analysis.guided_by(functools.partial(_follow, seen, turns[0]["plan"], found["advice"]))


def _follow(start: Position, plan: list[Move], advice: "Advice", position: Position) -> Move:
    refuse_unknown_set(checked_position(position))
    if position.phase == "over" or (position.map, position.to_move, position.round) != (
        start.map,
        start.to_move,
        start.round,
    ):
        raise InputError("the advised turn cannot reach it", "position")
    for move in plan if position.phase == start.phase else ():  # with its placements joined
        if move["type"] not in ("place", "trade"):
            break
        if start.game.key == position.seen_by(position.to_move).game.key:
            return move
        start = start.replay(move)
    return position.write_move(advice.follow(position.game))


def _chances(position: Position, chances: list[float], own: float) -> dict[str, float]:
    """The mover's side has the best turn's value, and the others share the rest."""
    side = position.team_of(position.to_move)
    named = dict(zip(position.players, chances, strict=True))
    living = set(position.living) - set(position.lineup.neutral)
    # The mite is for a turn that won in every play, and yet is not given as certain.
    foes = {name: chance + 1e-30 * (name in living) for name, chance in named.items()}
    scale = (1 - own * len(side)) / (sum(foes[name] for name in foes if name not in side) or 1)
    return {name: own if name in side else foes[name] * scale for name in named}


def name_turn(
    position: Position, turn: "FoundTurn", may_trade: bool = False, is_exact: bool = False
) -> Turn:
    plan = [with_game(position, game).write_move(move) for game, move, _ in turn["steps"]]
    odds = _odds(position, turn)
    names = position.map.territories
    falls = {names[index]: chance for index, chance in turn["falls"].items()}
    aims = _aims(position, turn, plan)
    spares_set = may_trade and not any(move["type"] == "trade" for move in plan)
    if not is_exact:
        _join_placements(plan, odds)
    summary = describe_turn(position, plan, odds, aims, falls, spares_set=spares_set)
    value, margin, _ = turn["figures"]
    return Turn(summary=summary, aims=aims, plan=plan, odds=odds, value=value, margin=margin)


def _odds(position: Position, turn: "FoundTurn") -> list[float | None]:
    """How often each attack conquered in the plays that made it.

    The first one meets the very armies that are in sight, so its exact chance is known.
    """
    made: collections.Counter[tuple[int, int]] = collections.Counter()
    odds: list[float | None] = []
    for _, (kind, source, target, _), chance in turn["steps"]:
        if kind == ATTACK:
            is_first = not made
            made[source, target] += 1
            fought, won = turn["battles"].get((source, target, made[source, target]), (0, 0))
            chance = chance if is_first or not fought else won / fought
        odds.append(chance)
    return odds


def _join_placements(plan: list[Move], odds: list[float | None]) -> None:
    """Those in a row on one territory become the first of them."""
    earlier: dict[str, Move] = {}
    for move in list(plan):
        if move["type"] != "place":
            earlier = {}
        elif (first := earlier.setdefault(move["territory"], move)) is not move:
            first["armies"] += move["armies"]
            index = next(index for index, each in enumerate(plan) if each is move)
            del plan[index], odds[index]


def _aims(position: Position, turn: "FoundTurn", plan: list[Move]) -> list[Aim]:
    """What the plan sets out to do. Whatever only other dice would bring goes unsaid."""
    chances = {(kind, number): chance for kind, number, chance in turn["aims"]}
    conquest, win = chances.pop(("conquest", -1), 0), chances.get(("win", -1), 0)
    targets = {move[2] for _, move, _ in turn["steps"] if move[0] == ATTACK}
    aims = [
        _aim(position, kind, number, chance)
        for (kind, number), chance in chances.items()
        if chance > WORTH_SAYING * (kind != "win" or turn["figures"][0] > 2 * chance)
        and (kind == "win" or win <= WORTH_SAYING or chance > win + WORTH_SAYING)
        and (
            kind != "break_continent" or chances.get(("take_continent", number), 0) <= WORTH_SAYING
        )
        and _is_attempted(position, kind, number, targets)
        and (kind != "take_continent" or chance > 0.5 or _is_pursued(position, turn, number))
    ]
    earns_card = position.rules.cards != "none" and not position.game.conquered
    if targets and conquest and (earns_card or not aims):
        first = next(move["to"] for move in plan if move["type"] == "attack")
        aims.append(Aim(kind="card" if earns_card else "conquer", target=first, chance=conquest))
    if not aims and turn["holds"] and position.phase != "setup":
        guards = [move for _, move, _ in turn["steps"] if move[2] in turn["holds"]]
        target = max((move for move in guards if move[0] != ATTACK), key=lambda move: move[3])[2]
        aims.append(_aim(position, "defend", target, turn["holds"][target]))
    return aims


def _is_attempted(position: Position, kind: str, number: int, targets: set[int]) -> bool:
    if kind == "win":
        return True
    if kind == "eliminate":
        owners = position.game.owners
        return any(owners[index] == number for index in targets)
    return not targets.isdisjoint(position.map.continents[number].territories)


def _is_pursued(position: Position, turn: "FoundTurn", continent: int) -> bool:
    """Whether the main line takes it or is beaten in it, and does not just pass through."""
    owners, territories = turn["end"].owners, position.map.continents[continent].territories
    missing = {index for index in territories if owners[index] != position.game.mover}
    attacked = (move[2] for _, move, _ in turn["steps"] if move[0] == ATTACK)
    return not missing or not missing.isdisjoint(attacked)


def _aim(position: Position, kind: str, number: int, chance: float) -> Aim:
    match kind:
        case "win":
            target = None
        case "eliminate":
            target = position.players[number]
        case "defend":
            target = position.map.territories[number]
        case _:
            target = position.map.continents[number].name
    return Aim(kind=kind, target=target, chance=chance)


def name_threats(position: Position, turn: "FoundTurn") -> list[Threat]:
    """The gravest first. Those whom the plan eliminates neither make one nor suffer one."""
    end = with_game(position, turn["end"])
    living, threats = set(end.living), []
    for seat, kind, number, chance in turn.get("threats", ()):
        aim, player = _aim(end, kind, number, chance), end.players[seat]
        if player in living and (kind != "eliminate" or aim["target"] in living):
            threats.append(Threat(player=player, **aim, summary=describe_threat(end, player, aim)))
    return sorted(threats, key=lambda threat: (GRAVITY.index(threat["kind"]), -threat["chance"]))
