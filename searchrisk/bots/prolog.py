"""Turns a Prolog program's answers into moves, and fills in what it leaves open."""

import io
import random
from functools import partial
from pathlib import Path

from searchrisk._core.game.rules import MoveKind
from searchrisk._core.players.threshold_policy import ThresholdPolicy
from searchrisk._plumbing.decoding import decode_text, read_file
from searchrisk.bots.base import Bot
from searchrisk.bots.builtin import USUAL_THRESHOLD
from searchrisk.bots.hosted import HostedBot, pack
from searchrisk.errors import InputError
from searchrisk.positions import Move, Position
from searchrisk.positions.moves import CoreMove
from searchrisk.prolog import LEVELS
from searchrisk.prolog.interpreter import LEVELS_FOLDER, Interpreter
from searchrisk.search import Limits

LARGEST_PROGRAM = 4 * 2**20
SINGLY_PLACED = 20  # a larger reinforcement is placed a twentieth at a time

# Per kind of move, the predicate that says where, and the one that says how many.
QUESTIONS: dict[int, tuple[str, str]] = {
    MoveKind.CLAIM: ("claim/2", ""),
    MoveKind.CAPITAL: ("choose_capital/2", ""),
    MoveKind.PLACE: ("place_army/2", "place_count/3"),
    MoveKind.ATTACK: ("attack/3", "stop_at/4"),
    MoveKind.OCCUPY: ("", "occupy/4"),
    MoveKind.FORTIFY: ("move/3", "move_count/4"),
}
TRADE_QUESTION = "trade/1"

Option = tuple[int, int, int, int, int]


def prolog_bot(argument: str, limits: Limits) -> Bot:
    """A shipped level or a file, in a process of its own, where its rules meet no other bot's."""
    if not argument:
        raise InputError(f"give prolog:FILE.pl, or prolog:LEVEL with one of {', '.join(LEVELS)}")
    path = Path(argument)
    if argument.lower() in LEVELS:
        path = LEVELS_FOLDER / f"{argument.lower()}.pl"
    text = io.StringIO(decode_text(read_file(path, LARGEST_PROGRAM)), newline=None).read()
    return HostedBot(pack(partial(PrologPlayer, str(path.absolute()), text), argument))


class PrologPlayer(Bot):
    def __init__(self, path: str, text: str) -> None:
        self._rules = Interpreter(path, text)
        questions = [TRADE_QUESTION, *(each for pair in QUESTIONS.values() for each in pair)]
        self._answered = {each for each in questions if each and self._rules.defines(each)}
        if not self._answered:
            raise InputError("it defines none of place_army/2, attack/3 and move/3")
        self._stand_in = ThresholdPolicy(USUAL_THRESHOLD)
        self._chance = random.Random()

    def new_game(self, seed: int) -> None:
        self._chance.seed(seed)
        self._rules.seed(seed)

    def move(self, position: Position) -> Move:
        if position.phase == "over":
            raise InputError("phase: the game is over")
        if position.rules.fog:
            position = position.seen_by(position.to_move)
        self._rules.show(position)
        return position.write_move(self._decide(position))

    def _decide(self, position: Position) -> CoreMove:
        usual = self._stand_in.move(position.game, self._chance.getrandbits(64))
        options = [each for each in position.game.options() if each[0] != MoveKind.TRADE]
        if usual[0] == MoveKind.TRADE:
            if not (options and TRADE_QUESTION in self._answered):
                return usual
            if self._rules.holds(TRADE_QUESTION):
                return usual
            usual = max(options, key=lambda each: _is_exposed(position, each[2]))[:4]
        if options[0][0] not in QUESTIONS:
            return options[0][:4]  # all that is left is to stop
        option = self._where(options, usual)
        return self._how_many(position, option, usual) if option[0] in QUESTIONS else option[:4]

    def _where(self, options: list[Option], usual: CoreMove) -> Option:
        kind = options[0][0]
        question = QUESTIONS[kind][0]
        if question in self._answered:
            choices = [option for option in options if option[0] == kind]
            allowed = [_territories(option) for option in choices]
            if answer := self._rules.choose(question, allowed):
                return choices[allowed.index(answer)]
            if options[-1][0] != kind:
                return options[-1]  # no answer ends the attacks, or the turn
        return next(option for option in options if option[:3] == usual[:3])

    def _how_many(self, position: Position, option: Option, usual: CoreMove) -> CoreMove:
        kind, source, target, least, most = option
        territories = _territories(option)
        if kind == MoveKind.OCCUPY:
            territories = list(position.game.occupy[:2])
        elif kind == MoveKind.ATTACK:
            most = position.game.armies[source] - 1
        question = QUESTIONS[kind][1]
        armies = self._rules.count(question, territories) if question in self._answered else None
        if armies is None:
            chosen = QUESTIONS[kind][0] in self._answered
            armies = _usual_count(position, option) if chosen else usual[3]
        return kind, source, target, max(least, min(armies, most))


def _territories(option: Option) -> list[int]:
    return list(option[1:3] if option[0] in (MoveKind.ATTACK, MoveKind.FORTIFY) else option[2:3])


def _usual_count(position: Position, option: Option) -> int:
    kind, source, _, least, most = option
    if kind == MoveKind.PLACE:
        return -(-most // SINGLY_PLACED)
    if kind == MoveKind.FORTIFY:
        return most // 2 if _is_exposed(position, source) else most
    return least


def _is_exposed(position: Position, territory: int) -> bool:
    owners, lineup = position.game.owners, position.lineup
    neighbours = set(lineup.borders[territory]) - set(lineup.blizzards)
    return any(owners[other] not in lineup.team_of(owners[territory]) for other in neighbours)
