"""Names what the core found: its numbers for moves, players and places become an Analysis."""

from typing import TYPE_CHECKING

from searchrisk.positions import Move, Position
from searchrisk.positions.position import with_game
from searchrisk.search.answers import Aim, Alternative, Analysis, Threat, Turn
from searchrisk.search.wording import describe_threat, describe_turn, told_apart

if TYPE_CHECKING:
    from searchrisk._core.players.engine import Found, FoundTurn

MOST_THREATS = 6
GRAVITY = ("win", "eliminate", "break_continent", "take_continent")


def name_answer(position: Position, found: "Found") -> Analysis:
    alternatives = [
        Alternative(move=position.write_move(move), value=value, margin=margin, cost_margin=cost)
        for move, value, margin, cost in found["alternatives"]
    ]
    may_trade = any(each["move"]["type"] == "trade" for each in alternatives)
    turns = told_apart([_turn(position, turn, may_trade) for turn in found["turns"]])
    end = with_game(position, found["turns"][0]["end"])
    threats = [_threat(end, *threat) for threat in found["threats"]]
    threats.sort(key=lambda threat: (GRAVITY.index(threat["kind"]), -threat["chance"]))
    return Analysis(
        move=turns[0]["plan"][0],
        win_probability=dict(zip(position.players, found["chances"], strict=True)),
        plan=turns[0]["plan"],
        alternatives=alternatives,
        depth=found["depth"],
        nodes=found["nodes"],
        time=0,
        margin=turns[0]["margin"],
        turns=turns,
        threats=threats[:MOST_THREATS],
        cut_short=not found["is_settled"],
    )


def _turn(position: Position, turn: "FoundTurn", may_trade: bool) -> Turn:
    plan = [with_game(position, game).write_move(move) for game, move, _ in turn["steps"]]
    odds = [chance for _, _, chance in turn["steps"]]
    aims = [_aim(position, *aim) for aim in turn["aims"] if aim[0] != "conquest"]
    if aims and aims[0]["kind"] == "win":  # the rest would come with it
        aims = [aim for aim in aims if aim is aims[0] or aim["chance"] > aims[0]["chance"] + 0.1]
    for kind, _, chance in turn["aims"]:
        if kind == "conquest":
            aims += _conquest(position, plan, chance, has_other_aims=bool(aims))
    spares_set = may_trade and not any(move["type"] == "trade" for move in plan)
    summary = describe_turn(position, plan, odds, aims, spares_set=spares_set)
    value, margin, _ = turn["figures"]
    return Turn(summary=summary, aims=aims, plan=plan, odds=odds, value=value, margin=margin)


def _conquest(
    position: Position, plan: list[Move], chance: float, has_other_aims: bool
) -> list[Aim]:
    target = next((move["to"] for move in plan if move["type"] == "attack"), None)
    earns_card = position.rules.cards != "none" and not position.game.conquered
    if target is None or (has_other_aims and not earns_card):
        return []
    return [Aim(kind="card" if earns_card else "conquer", target=target, chance=chance)]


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


def _threat(end: Position, seat: int, kind: str, number: int, chance: float) -> Threat:
    aim, player = _aim(end, kind, number, chance), end.players[seat]
    return {"player": player, **aim, "summary": describe_threat(end, player, aim)}
