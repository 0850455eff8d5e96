"""Turns the likeliest story into moves, and checks them by playing them."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from searchrisk._core.game.board import NOBODY
from searchrisk._plumbing.names import quote
from searchrisk.errors import IllegalMoveError, InputError
from searchrisk.inference.clues import Board, Clues, board_of
from searchrisk.inference.stories import IMPOSSIBLE, Account, Battle, likeliest_account
from searchrisk.positions import Position

Entry = dict[str, Any]  # a move with its luck, as a line of a record
# Gives the set that the mover trades now, if any.
Trader = Callable[[Position], Sequence[str] | None]

ATTEMPTS = 4
MOST_ROLLS = 200  # of a battle that no single move can stand for


class Line:
    """Moves from a position, and where they lead."""

    def __init__(self, position: Position, entries: Sequence[Entry] = ()) -> None:
        self.end, self.entries, self.surprise = position, list(entries), 0.0

    def copy(self) -> "Line":
        return Line(self.end, self.entries)

    def play(self, kind: str, *ends: int, result: Any = None, **more: Any) -> None:
        names = [self.end.map.territories[end] for end in ends]
        keys = ("territory",) if kind == "place" else ("from", "to")
        move = {"type": kind, **dict(zip(keys, names, strict=False)), **more}
        self.end = self.end.replay(move, result)
        self.entries.append({"move": move, "result": result} if result else {"move": move})


class _Goal(NamedTuple):
    board: Board
    trader: Trader
    ends_turn: bool


def likeliest_line(position: Position, board: Board, trader: Trader, *, ends_turn: bool) -> Line:
    """The mover's likeliest play from the position to the board. Any card earned stays unknown.

    A win may leave the last armies elsewhere than the board has them, as sites differ in that.
    """
    line = _go_on(Line(position), _Goal(board, trader, ends_turn), ATTEMPTS)
    if line is None:
        raise InputError(_why_not(position, board))
    return line


def _why_not(position: Position, board: Board) -> str:
    gained, mover = -Clues(position, board, False).shortfall, quote(position.to_move)
    if gained > position.to_place:
        return f"{mover} gains {gained:,} armies, but has {position.to_place:,} to place"
    return f"no legal moves of {mover} lead to the next board"


def _go_on(line: Line, goal: _Goal, attempts: int) -> Line | None:
    """From the start, and afresh after each kill that brings armies."""
    while line.end.phase == "place" and (cards := goal.trader(line.end)):
        line.play("trade", cards=list(cards))
    clues = Clues(line.end, goal.board, goal.ends_turn)
    in_hand = line.end.to_place
    if not (goal.ends_turn or clues.kills) and 0 <= -clues.shortfall <= in_hand:
        in_hand = -clues.shortfall  # the placing goes on
    if -clues.shortfall > in_hand and not clues.victims:
        return None
    for seed in range(attempts):
        account = likeliest_account(clues, in_hand, _windfall(clues, seed), seed)
        if account.surprise < IMPOSSIBLE * (1 + len(clues.victims)):
            with contextlib.suppress(InputError):
                if told := _told(line.copy(), clues, account, goal):
                    told.surprise = account.surprise
                    return told
    return None


def _windfall(clues: Clues, attempt: int) -> int:
    """About what the kills brought. The exact sum shows once the first has been played."""
    position = clues.position
    game, rules = position.game, position.rules
    cards = sum(len(game.hand(seat)) for seat in (clues.mover, *clues.victims))
    may_trade = rules.forced_trades and cards >= rules.cash_after_kill
    if not (clues.victims and (may_trade or rules.kill_bonus)):
        return 0
    lost = clues.usual_loss * (1, 0.6, 1.4, 0)[attempt % 4]
    return max(round(lost) - clues.shortfall - position.to_place, 0)


def _told(line: Line, clues: Clues, account: Account, goal: _Goal) -> Line | None:
    for territory, armies in account.placements.items():
        line.play("place", territory, armies=armies)
    for battle in _kills_first(clues, account.battles):
        _fight(line, clues, battle)
        if line.end.phase == "over":
            return line if line.end.game.owners == goal.board.owners else None
        if line.end.phase == "place":
            return _go_on(line, goal, 2)
    if goal.ends_turn:
        if line.end.phase != "fortify":
            line.play("end_attack")
        for source, target, armies in account.story.marches:
            line.play("fortify", source, target, armies=armies)
        if line.end.phase == "fortify":
            line.play("end_turn")
    return line if board_of(line.end) == goal.board else None


def _kills_first(clues: Clues, battles: list[Battle]) -> list[Battle]:
    """The battles on the way to a kill come before the others, but a stack keeps its order."""
    pressing = {t for t in clues.conquests if clues.owners[t] in clues.victims}
    first, sources = [], set[int]()
    for battle in reversed(battles):
        if battle.target in pressing or battle.source in sources:
            pressing.add(battle.source)
            sources.add(battle.source)
            first.append(battle)
    return [*reversed(first), *(battle for battle in battles if battle not in first)]


def _fight(line: Line, clues: Clues, battle: Battle) -> None:
    source, target, loss, moved = battle
    owners, armies = board_of(line.end)
    if target < 0:
        foes = [t for t in clues.exits[source] if owners[t] not in (*clues.team, NOBODY)]
        if not foes:
            raise IllegalMoveError("it has nobody to attack")
        target = min(foes, key=lambda foe: (foe not in clues.kills, armies[foe]))
        standing = armies[target]
    else:
        standing = 0 if target in clues.conquests else clues.goal.armies[target]
    left = max(armies[source] - loss, 1 + (standing == 0))
    _attack(line, source, target, left, standing)
    if occupy := line.end.occupy:
        line.play("occupy", armies=min(max(moved, occupy["min"]), left - 1))


def _attack(line: Line, source: int, target: int, left: int, standing: int) -> None:
    """As one move if the dice allow it. Otherwise some single rolls come first."""
    result = {"from": left, "to": standing}
    stops = [{}] if left == 1 or not standing else [{"stop_at": left}, {"rolls": 1}]
    for _ in range(MOST_ROLLS):
        for stop in stops:
            with contextlib.suppress(IllegalMoveError):
                return line.play("attack", source, target, result=result, **stop)
        armies = line.end.game.armies
        stack, defenders = armies[source], armies[target]
        if (stack, defenders) == (left, standing):
            return None
        kills = defenders > max(standing, 1) or stack == left
        after = {"from": stack - (not kills), "to": defenders - kills}
        line.play("attack", source, target, result=after, rolls=1, dice=1)
        if not after["to"]:
            return None
    raise IllegalMoveError("the battle is too long to tell roll by roll")
