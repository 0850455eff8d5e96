"""Puts a proven puzzle into words. Every number in them comes from the exact search."""

from searchrisk.generate import proof
from searchrisk.generate.puzzle import FirstMove, Puzzle
from searchrisk.positions import Move, Position
from searchrisk.positions.moves import describe_move


def explained(position: Position) -> Puzzle:
    moves = proof.valued_moves(position)
    first_moves = [
        FirstMove(
            move, proof.battle_odds(position, move), value, top, _story(position, move, value)
        )
        for (move, value), top in zip(moves, proof.ceilings(position, moves), strict=True)
    ]
    answer, *others = first_moves
    tempting = max(others, key=lambda first: first.odds or 0)
    margin = round(answer.value - max(other.ceiling for other in others), proof.DIGITS)
    goal = (
        f"It is the last turn of the game, and {position.to_move} wins only by taking "
        f"{proof.conquests_needed(position)} more territories. Which attack should come first?"
    )
    explanation = (
        f"{describe_move(answer.move)}. {answer.explanation}\n\n"
        f"The best odds are in attacking {tempting.move['to']} from {tempting.move['from']}. "
        f"{tempting.explanation}\n\n"
        f"No other first move comes closer than {margin * 100:.1f} points, "
        "even if its attack stops early."
    )
    return Puzzle(position, goal, answer.move, margin, first_moves, explanation)


def _story(position: Position, move: Move, value: float) -> str:
    hero, odds = position.to_move, proof.battle_odds(position, move)
    if odds is None:
        return f"That ends the game, and {hero} loses."
    opening = f"That battle is won {odds:.0%} of the time"
    if not value:
        return f"{opening}, but after it the goal is out of reach."
    after_win = sum(chance * proof.value(after, hero) for chance, after in _wins(position, move))
    sentences = [
        f"{opening}, and then {hero} goes on to the goal {after_win / odds:.0%} of the time."
    ]
    if (after_loss := (value - after_win) / (1 - odds)) >= 0.005:
        sentences.append(f"If it is lost, {after_loss:.0%} remains.")
    sentences.append(f"In all that is {value:.1%}.")
    if line := _likeliest_line(position, move):
        sentences.append(f"The likeliest way: {'; '.join(line)}.")
    return " ".join(sentences)


def _wins(position: Position, attack: Move) -> list[tuple[float, Position]]:
    """The endings in which the territory falls."""
    return [
        (chance, after)
        for chance, after in position.outcomes(attack)
        if after.territories[attack["to"]]["owner"] == position.to_move
    ]


def _likeliest_line(position: Position, move: Move) -> list[str]:
    """Best play, with each battle won in the way that adds most to the chance of the goal."""
    hero, steps = position.to_move, []
    while True:
        if move["type"] == "attack":
            defenders = proof.armies_on(position, move["to"])
            steps.append(f"take {move['to']} ({defenders} defending) from {move['from']}")
            endings = _wins(position, move)
            position = max(endings, key=lambda end: end[0] * proof.value(end[1], hero))[1]
        else:
            if move != (everything := position.legal_moves()[-1]):
                steps[-1] += f" and move in only {move['armies']} of {everything['armies']}"
            position = position.outcomes(move)[0][1]
        if position.phase == "over" or not proof.conquests_needed(position):
            return steps
        move = _best_move(position)


def _best_move(position: Position) -> Move:
    """Where it makes no difference how many armies move in, all do."""
    if position.phase != "occupy":
        return proof.valued_moves(position)[0].move
    return max(
        reversed(position.legal_moves()),
        key=lambda move: proof.value(position.outcomes(move)[0][1], position.to_move),
    )
