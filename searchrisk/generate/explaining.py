"""Puts a proven puzzle into words. Every number in them comes from the exact search."""

from searchrisk.generate.proof import DIGITS, Prover, appeal, armies_on, battle_odds
from searchrisk.generate.puzzle import FirstMove, Puzzle
from searchrisk.generate.sketching import Sketch
from searchrisk.positions import Move, Position
from searchrisk.positions.moves import describe_move


def explained(sketch: Sketch) -> Puzzle:
    position, prover = sketch.position(), sketch.prover()
    first_moves = [
        FirstMove(
            move,
            battle_odds(position, move) or None,
            value,
            prover.ceiling(position, move),
            _story(prover, position, move, value),
        )
        for move, value in prover.valued_moves(position)
    ]
    answer, *others = first_moves
    tempting = max(others, key=lambda first: appeal(position, first.move))
    margin = round(answer.value - max(other.ceiling for other in others), DIGITS)
    if position.to_place:
        question = f"Which one territory should get the {position.to_place} new armies?"
        lure = f"The largest stack is on {tempting.move['territory']}."
    else:
        question = "Which attack should come first?"
        lure = "The attack with the best odds is on {to} from {from}.".format_map(tempting.move)
    explanation = (
        f"{describe_move(answer.move)}. {answer.explanation}\n\n"
        f"{lure} {tempting.explanation}\n\n"
        f"The answer leads every other first move by {margin * 100:.1f} points or more"
        f"{', even if attacks may be broken off' * sketch.theme.retreats}."
    )
    rule = "" if sketch.theme.retreats else " Every battle is fought to the end."
    goal = f"{_task(sketch, position)}{rule} {question}"
    names = [position.map.territories[t] for t in sorted(sketch.aim.territories)]
    targets = () if sketch.theme.task == "count" else tuple(names)
    return Puzzle(position, goal, answer.move, margin, first_moves, explanation, targets)


def _task(sketch: Sketch, position: Position) -> str:
    if sketch.theme.task == "kill":
        return "Red wants to put green out this turn, and take its cards."
    if sketch.theme.task == "break":
        inside = min(sketch.aim.territories)
        continent = next(c for c in position.map.continents if inside in c.territories)
        return f"Blue holds {continent.name}, and red wants to break into it this turn."
    return (
        "It is the last turn of the game, and red wins only by taking "
        f"{sketch.aim.needed(position)} more territories."
    )


def _story(prover: Prover, position: Position, move: Move, value: float) -> str:
    hero, odds = position.to_move, battle_odds(position, move)
    if move["type"] == "place":
        if not value:
            return "The goal is then out of reach."
        way = _likeliest_way(prover, position, move)
        return f"From there, {hero} reaches the goal {_percent(value)} of the time. {way}"
    if not odds:
        return "That gives up the goal."
    opening = f"That battle is won {_percent(odds)} of the time"
    if not value:
        return f"{opening}, but too few armies are then left where they can go on."
    by_winning = sum(chance * prover.value(after) for chance, after in _wins(position, move))
    onward = by_winning / odds
    sentences = [f"{opening}, and {hero} then reaches the goal {_percent(onward)} of the time."]
    if value - by_winning > 1e-6:
        sentences.append(f"If it is lost, {_percent((value - by_winning) / (1 - odds))} remains.")
    sentences.append(f"In all that is {_percent(value)}.")
    return " ".join([*sentences, _likeliest_way(prover, position, move)])


def _percent(chance: float) -> str:
    return "under 0.1%" if chance < 0.001 else "over 99.9%" if chance > 0.999 else f"{chance:.1%}"


def _wins(position: Position, attack: Move) -> list[tuple[float, Position]]:
    """The endings in which the territory falls."""
    target = position.map.territory_names.exact[attack["to"]]
    return [
        (chance, after)
        for chance, after in position.outcomes(attack)
        if after.game.owners[target] == position.game.mover
    ]


def _likeliest_way(prover: Prover, position: Position, move: Move) -> str:
    """Best play, with each battle ending in the way that adds most to the chance of the goal."""
    steps = []
    while True:
        if move["type"] == "attack":
            source, target = move["from"], move["to"]
            defenders = armies_on(position, target)
            endings = position.outcomes(move)
            position = max(endings, key=lambda end: round(end[0] * prover.value(end[1]), DIGITS))[1]
            is_taken = position.territories[target]["owner"] == position.to_move
            verb = "take" if is_taken else "wear down"
            steps.append(f"{verb} {target} ({defenders} defending) from {source}")
        else:
            if move["type"] == "occupy" and move != (everything := position.legal_moves()[-1]):
                steps[-1] += f" and move in only {move['armies']} of {everything['armies']}"
            position = position.outcomes(move)[0][1]
        if not prover.aim.needed(position):
            return f"The likeliest way: {'; '.join(steps)}."
        move = prover.valued_moves(position)[0].move
