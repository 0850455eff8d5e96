"""The parts of a personality: sets, rules and decisions, and what each decision may read."""

from typing import NamedTuple

from searchrisk._core.players.fuzzy.inference import Inference, Method
from searchrisk._core.players.fuzzy.situation import reading_names

INPUTS = {name: index for index, name in enumerate(reading_names())}

_SITUATION = (
    *("round", "rivals", "dominance", "standing", "menace"),
    *("cards", "set_worth", "escalation", "conquered", "bonus"),
)
_CONTINENT = ("share", "value", "size", "effort")
_CAMPAIGN = ("chance", "outlay", "profit")
_TARGET = ("focus", "strength", "mass")
DECISION_INPUTS = {
    "ambition": (*_CONTINENT, *_SITUATION),
    "garrison": ("stake", *_SITUATION),
    "place": ("stake", "shortfall", "danger", "opening", "room", *_TARGET, *_SITUATION),
    "attack": ("odds", "exposure", "cost", "surplus", "breaks", "frontier", *_TARGET, *_SITUATION),
    "trade": ("payout", "peril", *_SITUATION),
    "hunt": (*_CAMPAIGN, "strength", "chain", *_SITUATION),
    "conquer": (*_CAMPAIGN, "reserve", "focus", *_CONTINENT, *_SITUATION),
    "raid": (*_CAMPAIGN, "strength", *_SITUATION),
}
METHODS = {method.name.lower().replace("_", "-"): method for method in Method}
SHAPE_POINTS = {"triangle": 3, "trapezoid": 4, "bell": 3, "rising": 2, "falling": 2}
LARGEST_NUMBER = 1e6


class Shape(NamedTuple):
    """A fuzzy set. The points of a bell are its centre, half-width and steepness."""

    kind: str
    points: tuple[float, ...]

    @property
    def peak(self) -> float:
        if self.kind == "trapezoid":
            return (self.points[1] + self.points[2]) / 2
        return self.points[self.kind in ("triangle", "rising")]


class Formula(NamedTuple):
    """A Sugeno conclusion: a constant, plus each input times its factor."""

    constant: float
    slopes: tuple[tuple[str, float], ...] = ()


class Clause(NamedTuple):
    input: str
    word: str
    negated: bool = False


class Rule(NamedTuple):
    """`condition` holds if all the clauses of any of its runs do, or if it has no runs."""

    condition: tuple[tuple[Clause, ...], ...]
    word: str
    weight: float = 1.0


class Decision(NamedTuple):
    name: str
    rules: tuple[Rule, ...]
    method: str = "sugeno"
    product: bool = False


Words = dict[tuple[str, str], Shape | Formula]  # by (input or decision, word)


def words_used(decision: Decision) -> list[tuple[str, str]]:
    conditions = (clause for rule in decision.rules for run in rule.condition for clause in run)
    return [clause[:2] for clause in conditions] + [
        (decision.name, rule.word) for rule in decision.rules
    ]


def compile_decision(decision: Decision, words: Words) -> Inference:
    terms: dict[str, int] = {}
    rules: list[object] = [
        (
            [[(INPUTS[name], words[name, word], no) for name, word, no in run] for run in runs],
            terms.setdefault(conclusion, len(terms)),
            weight,
        )
        for runs, conclusion, weight in decision.rules
    ]
    meanings = [words[decision.name, word] for word in terms]
    convert = _as_formula if decision.method == "sugeno" else tuple
    method = METHODS[decision.method]
    return Inference(len(INPUTS), method, decision.product, rules, list(map(convert, meanings)))


def _as_formula(meaning: Shape | Formula) -> tuple[object, ...]:
    if isinstance(meaning, Shape):
        return meaning.peak, ()
    return meaning.constant, [(INPUTS[name], factor) for name, factor in meaning.slopes]
