"""Writes a personality as the text that parsing.py reads."""

from collections.abc import Iterable, Iterator

from searchrisk.fuzzy.rulebase import Clause, Decision, Formula, Rule, Shape, Words


def write_lines(decisions: Iterable[Decision], words: Words, noise: float) -> Iterator[str]:
    yield f"NOISE {_number(noise)}"
    for decision in decisions:
        yield ""
        yield f"METHOD {decision.name} {decision.method}{' product' * decision.product}"
        yield from (_rule(decision.name, rule) for rule in decision.rules)
    yield ""
    for (subject, word), meaning in sorted(words.items()):
        yield f"SET {subject} {word} = {_meaning(meaning)}"


def _number(number: float) -> str:
    return repr(float(number)).removesuffix(".0")


def _clause(clause: Clause) -> str:
    return f"{clause.input} IS {'NOT ' * clause.negated}{clause.word}"


def _rule(decision: str, rule: Rule) -> str:
    condition = " OR ".join(" AND ".join(map(_clause, run)) for run in rule.condition)
    opening = f"IF {condition} THEN" if condition else "ALWAYS"
    weight = "" if rule.weight == 1 else f" WEIGHT {_number(rule.weight)}"
    return f"{opening} {decision} IS {rule.word}{weight}"


def _meaning(meaning: Shape | Formula) -> str:
    if isinstance(meaning, Shape):
        return " ".join((meaning.kind, *map(_number, meaning.points)))
    return _number(meaning.constant) + "".join(
        f" {'-' if factor < 0 else '+'} {_number(abs(factor))} {name}"
        for name, factor in meaning.slopes
    )
