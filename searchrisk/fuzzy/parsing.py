"""Reads the text of a personality. A mistake is reported with its line and cause."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from searchrisk._core.players.fuzzy.inference import MAX_TERMS
from searchrisk._plumbing.names import Names, quote
from searchrisk.errors import InputError
from searchrisk.fuzzy.rulebase import (
    DECISION_INPUTS,
    INPUTS,
    LARGEST_NUMBER,
    METHODS,
    SHAPE_POINTS,
    Clause,
    Decision,
    Formula,
    Rule,
    Shape,
    Words,
    words_used,
)

LONGEST_TEXT = 200_000
MOST_CONCLUSIONS = MAX_TERMS - 6  # variations add their own
_NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?"
_TOKEN = re.compile(rf"{_NUMBER}(?![\w.])|[\w.]+(?:-[^\W\d]+)*|\S")
_STATEMENTS = Names("statement", ("IF", "ALWAYS", "SET", "METHOD", "NOISE"))
_DECISIONS = Names("decision", tuple(DECISION_INPUTS))
_INPUTS = Names("input", tuple(INPUTS))
_SUBJECTS = Names("input or decision", (*INPUTS, *DECISION_INPUTS))
_METHODS = Names("method", tuple(METHODS), {"mamdani": "centroid"})
_SHAPES = Names("shape", tuple(SHAPE_POINTS))


@dataclass
class Script:
    """What a text says, with the line of each statement."""

    words: Words = field(default_factory=dict)
    rules: list[tuple[int, str, Rule]] = field(default_factory=list)
    methods: dict[str, tuple[str, bool]] = field(default_factory=dict)
    noise: float = 0.0
    lines: dict[str, int] = field(default_factory=dict)  # of what may be said only once


class _Line:
    def __init__(self, text: str) -> None:
        self.tokens: list[str] = _TOKEN.findall(text.partition("#")[0].lower())[::-1]

    def peek(self) -> str:
        return self.tokens[-1] if self.tokens else ""

    def accept(self, keyword: str) -> bool:
        return self.peek() == keyword.lower() and bool(self.tokens.pop())

    def fault(self, expected: str) -> InputError:
        found = quote(self.peek()) if self.tokens else "the end of the line"
        return InputError(f"expected {expected}, found {found}")

    def expect(self, keyword: str) -> None:
        if not self.accept(keyword):
            raise self.fault(keyword)

    def word(self, expected: str = "a word") -> str:
        if not self.peek()[:1].isalpha():
            raise self.fault(expected)
        return self.tokens.pop()

    def name(self, names: Names) -> str:
        return names.match(self.word(f"the {names.kind}"))

    def number(self, least: float = -LARGEST_NUMBER, most: float = LARGEST_NUMBER) -> float:
        sign = -1 if self.accept("-") else 1
        if not re.fullmatch(_NUMBER, self.peek()):
            raise self.fault("a number")
        number = sign * float(self.tokens.pop())
        if not least <= number <= most:
            raise InputError(f"{number:g} is not between {least:,.0f} and {most:,.0f}")
        return number


@contextmanager
def _at_line(number: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"line {number}: {error}") from None


def read_script(text: str) -> Script:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"it is longer than {LONGEST_TEXT:,} characters")
    script = Script()
    for number, source in enumerate(re.split(r"\r\n?|\n", text.removeprefix("\ufeff")), 1):
        line = _Line(source)
        if line.tokens:
            with _at_line(number):
                _read_statement(line, number, script)
                if line.tokens:
                    raise line.fault("the end of the line")
    if not script.rules and not script.lines:
        raise InputError("it has no rules")
    return script


def _read_statement(line: _Line, number: int, script: Script) -> None:
    statement = line.name(_STATEMENTS)
    if statement in ("IF", "ALWAYS"):
        condition = _read_condition(line) if statement == "IF" else ()
        decision = line.name(_DECISIONS)
        line.expect("IS")
        rule = Rule(condition, line.word(), line.number(0) if line.accept("WEIGHT") else 1.0)
        script.rules.append((number, decision, rule))
        _check_inputs(decision, [clause.input for run in condition for clause in run])
        return
    if statement == "SET":
        subject, word = line.name(_SUBJECTS), line.word()
        line.expect("=")
        script.words[subject, word] = _read_meaning(line, subject)
        statement += f" {subject} {word}"
    elif statement == "METHOD":
        decision = line.name(_DECISIONS)
        script.methods[decision] = line.name(_METHODS), line.accept("product")
        statement += f" {decision}"
    else:
        script.noise = line.number(0, 1)
    if script.lines.setdefault(statement, number) != number:
        raise InputError(f"{statement} is already given on line {script.lines[statement]}")


def _read_condition(line: _Line) -> tuple[tuple[Clause, ...], ...]:
    runs: list[list[Clause]] = [[]]
    while True:
        name = line.name(_INPUTS)
        line.expect("IS")
        negated = line.accept("NOT")
        runs[-1].append(Clause(name, line.word(), negated))
        if line.accept("THEN"):
            return tuple(map(tuple, runs))
        if line.accept("OR"):
            runs.append([])
        elif not line.accept("AND"):
            raise line.fault("AND, OR or THEN")


def _check_inputs(decision: str, inputs: Sequence[str]) -> None:
    for name in inputs:
        if name not in DECISION_INPUTS[decision]:
            known = ", ".join(DECISION_INPUTS[decision])
            raise InputError(f"{decision} cannot read {name}; its inputs are {known}")


def _read_meaning(line: _Line, subject: str) -> Shape | Formula:
    if subject in INPUTS or line.peek()[:1].isalpha():
        return _read_shape(line)
    constant, slopes = line.number(), []
    while line.peek() in ("+", "-"):
        line.accept("+")
        factor = line.number()
        line.accept("*")
        slopes.append((line.name(_INPUTS), factor))
    _check_inputs(subject, [name for name, _ in slopes])
    return Formula(constant, tuple(slopes))


def _read_shape(line: _Line) -> Shape:
    kind, points = line.name(_SHAPES), []
    while line.tokens:
        points.append(line.number())
    if len(points) != SHAPE_POINTS[kind]:
        raise InputError(f"{kind} takes {SHAPE_POINTS[kind]} numbers, not {len(points)}")
    if kind == "bell" and min(points[1:]) <= 0:
        raise InputError("the width and steepness of a bell must be above 0")
    if kind != "bell" and points != sorted(points):
        raise InputError(f"the numbers of {kind} must go from least to greatest")
    return Shape(kind, tuple(points))


def assemble(script: Script, standard: Script) -> tuple[tuple[Decision, ...], Words]:
    """The decisions and the words that they use. `standard` fills in what `script` leaves out."""
    words = standard.words | script.words
    decisions = []
    for name in DECISION_INPUTS:
        method, product = script.methods.get(name, ("sugeno", False))
        conclusions = set()
        own = [(number, rule) for number, decision, rule in script.rules if decision == name]
        for number, rule in own:
            conclusions.add(rule.word)
            with _at_line(number):
                _check_words(Decision(name, (rule,)), words)
                if len(conclusions) > MOST_CONCLUSIONS:
                    raise InputError(f"{name} has over {MOST_CONCLUSIONS} different conclusions")
        rules = [rule for _, rule in own] or [r for _, of, r in standard.rules if of == name]
        decisions.append(Decision(name, tuple(rules), method, product))
        if method != "sugeno":
            with _at_line(script.lines[f"METHOD {name}"]):
                _check_mamdani(decisions[-1], words)
    used = {key for decision in decisions for key in words_used(decision)}
    return tuple(decisions), {key: words[key] for key in sorted(used)}


def _check_words(decision: Decision, words: Words) -> None:
    for subject, word in words_used(decision):
        if (subject, word) not in words:
            known = ", ".join(other for of, other in words if of == subject)
            raise InputError(
                f"{subject} has no set {quote(word)}; define it with SET, or use one of: {known}"
            )


def _check_mamdani(decision: Decision, words: Words) -> None:
    for rule in decision.rules:
        if isinstance(words[decision.name, rule.word], Formula):
            raise InputError(
                f"{decision.method} needs shapes, but {decision.name} {rule.word} is a formula"
            )
