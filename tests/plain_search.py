"""Expectiminimax with nothing clever in it, as the oracle for the real search."""


def plain_value(position, depth, hero, leaf):
    """`hero`'s chance with all the others against them. `leaf` judges where the search stops."""
    if position.phase == "over":
        return float(position.ranking[0] == hero)
    if depth == 0:
        return leaf(position)
    values = [
        plain_move_value(position, move, depth, hero, leaf) for move in position.legal_moves()
    ]
    return max(values) if position.to_move == hero else min(values)


def plain_move_value(position, move, depth, hero, leaf):
    return sum(
        chance * plain_value(after, depth - 1, hero, leaf)
        for chance, after in position.outcomes(move)
    )
