"""The best move for a position, from the engine or from any bot."""

from collections.abc import Sequence
from time import perf_counter
from typing import TYPE_CHECKING

from searchrisk._plumbing.names import quote
from searchrisk._plumbing.ranges import whole_number
from searchrisk._plumbing.seeds import derived_seed
from searchrisk.errors import InputError
from searchrisk.evaluation import EvaluatorSpec
from searchrisk.positions import Position, checked_position, refuse_unknown_set
from searchrisk.positions.moves import to_the_end
from searchrisk.search import Analysis, Compared, Limits, analyse

if TYPE_CHECKING:
    from searchrisk.bots import Bot, BotSpec

FULL_STRENGTH = "expert"
BRIEF = Limits(depth=1, nodes=100)


def best_move(
    position: Position,
    *,
    time: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    threads: int = 1,
    exact: bool = False,
    bot: "BotSpec" = FULL_STRENGTH,
    seed: int = 0,
    evaluator: EvaluatorSpec = None,
    compare: Sequence[Compared] = (),
    trusted: bool = True,
) -> Analysis:
    """Searches until the first limit is met; with none, for a second.

    `evaluator` is 'handset' or a weights file. Each move, or list of moves, in `compare` is judged
    as carefully as the best turn. With `trusted=False`, `bot` may name no file or program.
    A bot's own chance comes from `seed` and what the mover can see, so the same call repeats.
    """
    seed = whole_number(seed, "seed", -(2**63), 2**64 - 1)
    limits = Limits(time, depth, nodes, threads)
    if exact not in (True, False):
        raise InputError(f"exact: expected true or false, got {quote(exact)}")
    refuse_unknown_set(checked_position(position))
    if bot == FULL_STRENGTH:
        return analyse(position, limits, exact=exact, evaluator=evaluator, compare=compare)
    if exact or compare or evaluator is not None:
        raise InputError(f"bot: `exact`, `evaluator` and `compare` are for {FULL_STRENGTH} alone")
    from searchrisk.bots import make_bot

    with make_bot(bot, limits, trusted=trusted) as seated:
        seated.new_game(derived_seed(seed, position.seen_by(position.to_move).game.key))
        return ask_bot(position, seated)


def ask_bot(position: Position, bot: "Bot", evaluator: EvaluatorSpec = None) -> Analysis:
    """The bot's move, with the chances that a brief search gives it."""
    began = perf_counter()
    move = position.write_move(position.legal_move(bot.move(position.seen_by(position.to_move))))
    analysis = analyse(
        position, BRIEF, evaluator=evaluator, compare=[to_the_end(move)], only_costs=True
    )
    analysis.move, analysis.plan, analysis.turns, analysis.threats = move, [move], [], []
    analysis.time = perf_counter() - began
    return analysis.guided_by(None)
