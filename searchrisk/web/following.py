"""A game at a real table, whose dice and cards the user reports."""

from collections.abc import Iterator
from itertools import product

from searchrisk._core.battle.dice import MOST_DICE
from searchrisk.errors import IllegalMoveError, InputError
from searchrisk.positions import Move, Position, refuse_twin_cards
from searchrisk.positions.moves import to_the_end
from searchrisk.positions.position import ending_truce, respell
from searchrisk.records import Step
from searchrisk.web.scenes import Json, scene, sent_position
from searchrisk.web.wording import narrate

MOST_SINGLE_ROLLS = 2000

Armies = tuple[int, int]  # on the attacking territory, and on the defending one


def advance(
    position: Json,
    move: Json,
    result: dict[str, int] | None = None,
    last_dice: int | None = None,
    card: str | None = None,
) -> Json:
    """The scene after a move, and the move as a record's steps.

    An attack without a `result` is rolled here. `last_dice` is how many dice won a battle, if they
    were fewer than allowed. `card` is the one that the move earned.
    """
    before = sent_position(position)
    refuse_twin_cards(shown := before.showing(move))
    made = respell(shown, move)
    if made["type"] != "attack":
        steps = [Step(made, card=card)]
    elif result is None:
        steps = [Step(made, **before.play(made)[1])]
    else:
        steps = _battle(before, made, (result.get("from", 0), result.get("to", 0)), last_dice)
    after = before
    for step in steps:
        after = after.replay(step.move, step.result, step.card)
    refuse_twin_cards(after := ending_truce(before, made, after))
    return {"scene": scene(after), "steps": steps, "text": narrate(before, made, after)}


def _battle(before: Position, move: Move, left: Armies, last_dice: int | None) -> list[Step]:
    """People break off when they please and may roll fewer dice, so any losses are believed.

    They become as long an attack as the dice allow, and then single rolls.
    """
    before.legal_move(move)
    attack = to_the_end(move)
    had = _armies(before, attack)
    sides = (attack["from"], attack["to"])
    for name, fewest, count, most in zip(sides, (1, 0), left, had, strict=True):
        if not fewest <= count <= most:
            raise InputError(f"{name} can have {fewest} to {most:,} armies left")
    if left == had:
        raise InputError("every roll costs one side an army, so lower one of the numbers")
    steps: list[Step] = []
    now = before
    while _armies(now, attack) != left:
        if len(steps) == MOST_SINGLE_ROLLS:
            raise InputError("no likely dice give that; enter the battle in smaller parts")
        step, now = next(_steps_towards(now, attack, left, last_dice))
        steps.append(step)
    return steps


def _steps_towards(
    now: Position, attack: Move, left: Armies, last_dice: int | None
) -> Iterator[tuple[Step, Position]]:
    """Legal steps that do not pass `left`, the longest first."""
    stack, defenders = had = _armies(now, attack)
    near = [(left[0] + a, left[1] + d) for a, d in product(range(MOST_DICE), repeat=2)]
    one_roll: Move = {**attack, "rolls": 1}
    tries: list[tuple[Move, Armies]] = [(attack, left)]
    tries += [({**attack, "stop_at": end[0]}, end) for end in near]
    losses = product(range(MOST_DICE + 1), repeat=2)
    tries += [(one_roll, (stack - a, defenders - d)) for a, d in losses]
    tries += [({**one_roll, "defense_dice": 1}, (stack - a, defenders - 1 + a)) for a in (1, 0)]
    if last_dice:
        tries = [(move, end) for move, end in tries if end[1]]
        tries.insert(0, ({**one_roll, "dice": last_dice}, left))
    for move, end in tries:
        is_on_the_way = end == left or (end[0] >= left[0] and end[1] >= max(left[1], 1))
        # With one army left, the attacker could not go on to take the losses that remain.
        if is_on_the_way and end != had and (end == left or end[0] > 1):
            step = Step(move, {"from": end[0], "to": end[1]})
            try:
                yield step, now.replay(move, step.result)
            except IllegalMoveError:
                continue
    raise InputError(f"no dice leave {left[0]} on {attack['from']} and {left[1]} on {attack['to']}")


def _armies(position: Position, attack: Move) -> Armies:
    find, armies = position.map.territory_names.index, position.game.armies
    return armies[find(attack["from"], "from")], armies[find(attack["to"], "to")]
