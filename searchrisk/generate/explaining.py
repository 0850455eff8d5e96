"""Puts a proven puzzle into words. Every number in them comes from the exact search."""

from searchrisk.generate.proof import DIGITS, Prover, armies_on, battle_odds, conquests_needed
from searchrisk.generate.puzzle import FirstMove, Puzzle
from searchrisk.positions import Move, Position
from searchrisk.positions.moves import describe_move


def explained(position: Position) -> Puzzle:
    prover = Prover()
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
    tempting = max(others, key=lambda first: first.odds or 0)
    margin = round(answer.value - max(other.ceiling for other in others), DIGITS)
    goal = (
        f"It is the last turn of the game, and {position.to_move} wins only by taking "
        f"{conquests_needed(position)} more territories. Which attack should come first?"
    )
    explanation = (
        f"{describe_move(answer.move)}. {answer.explanation}\n\n"
        f"The attack with the best odds is on {tempting.move['to']} from {tempting.move['from']}. "
        f"{tempting.explanation}\n\n"
        f"The answer leads every other first move by {margin * 100:.1f} points or more, "
        "even if attacks may be broken off."
    )
    return Puzzle(position, goal, answer.move, margin, first_moves, explanation)


def _story(prover: Prover, position: Position, move: Move, value: float) -> str:
    hero, odds = position.to_move, battle_odds(position, move)
    if not odds:
        return f"That ends the game, and {hero} loses."
    opening = f"That battle is won {_percent(odds)} of the time"
    if not value:
        return f"{opening}, but too few armies are then left where they can go on."
    by_winning = sum(chance * prover.value(after) for chance, after in _wins(position, move))
    onward = by_winning / odds
    sentences = [f"{opening}, and {hero} then reaches the goal {_percent(onward)} of the time."]
    if value - by_winning > 1e-6:
        sentences.append(f"If it is lost, {_percent((value - by_winning) / (1 - odds))} remains.")
    sentences.append(f"In all that is {_percent(value)}.")
    if by_winning:
        sentences.append(f"The likeliest way: {'; '.join(_likeliest_way(prover, position, move))}.")
    return " ".join(sentences)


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


def _likeliest_way(prover: Prover, position: Position, move: Move) -> list[str]:
    """Best play, with each battle won in the way that adds most to the chance of the goal."""
    steps = []
    while True:
        if move["type"] == "attack":
            defenders = armies_on(position, move["to"])
            steps.append(f"take {move['to']} ({defenders} defending) from {move['from']}")
            endings = _wins(position, move)
            position = max(endings, key=lambda end: round(end[0] * prover.value(end[1]), DIGITS))[1]
        else:
            if move != (everything := position.legal_moves()[-1]):
                steps[-1] += f" and move in only {move['armies']} of {everything['armies']}"
            position = position.outcomes(move)[0][1]
        if not conquests_needed(position):
            return steps
        move = prover.valued_moves(position)[0].move
