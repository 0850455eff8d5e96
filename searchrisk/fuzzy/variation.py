"""Random relatives of a personality. None borrows from another, so a held-out one stays unseen."""

from random import Random

from searchrisk.fuzzy.rulebase import LARGEST_NUMBER, Decision, Formula, Rule, Shape, Words

# How hard a temperament pushes each decision: up if positive, down if negative.
TEMPERAMENTS: dict[str, dict[str, float]] = {
    "even": {},
    "timid": {"attack": -1, "hunt": -1, "conquer": -1, "raid": -1, "garrison": 0.7},
    "reckless": {"attack": 1, "hunt": 0.6, "conquer": 0.6, "raid": 0.6, "garrison": -1},
    "greedy": {"conquer": 1, "attack": 0.4, "raid": -1, "trade": 2},
    "spiteful": {"raid": 1, "hunt": 0.6},
    "merciful": {"hunt": -4, "trade": 1},
}
TEMPERAMENT_ODDS = (5, 1, 1, 1, 1, 1)
PUSHES = (
    ("pushed_down", Shape("triangle", (-0.25, 0.0, 0.25))),
    ("pushed_up", Shape("triangle", (0.75, 1.0, 1.25))),
)
MAMDANI_SCALE = 0.5  # there no rule counts for more than 1, so a firm one is easily cancelled
SLOPPY_SHARE = 0.2
SCATTERED_SHARE = 0.1
# Sliding these sets blurs plain facts, such as whether a card has been earned.
COUNTED_INPUTS = ("conquered", "escalation", "chain", "focus", "rivals", "room", "stake", "breaks")
FORGETFULNESS = 0.06  # the chance of dropping a rule, in the wildest variation
FIRM_WEIGHT = 5  # a rule this heavy ends games or forbids blunders, and is kept as it is


def vary(
    decisions: tuple[Decision, ...], words: Words, noise: float, seed: int
) -> tuple[tuple[Decision, ...], Words, float]:
    chance = Random(seed)
    wildness = chance.uniform(0.15, 1)
    (temperament,) = chance.choices(list(TEMPERAMENTS.values()), TEMPERAMENT_ODDS)
    sloppy = chance.random() < SLOPPY_SHARE
    kept = {decision.name for decision in decisions}.union(() if sloppy else COUNTED_INPUTS)
    varied = {
        key: meaning if key[0] in kept else _shift(meaning, wildness, chance)
        for key, meaning in words.items()
    }
    changed = []
    for decision in decisions:
        scale = 1 if decision.method == "sugeno" else MAMDANI_SCALE
        rules = _reweigh(decision.rules, scale * wildness, chance)
        if push := temperament.get(decision.name):
            word, meaning = PUSHES[push > 0]
            varied.setdefault((decision.name, word), meaning)
            rules += (Rule((), word, _tidy(scale * abs(push) * chance.uniform(0.2, 0.8))),)
        if decision.name == "place" and chance.random() < SCATTERED_SHARE:
            rules = tuple(map(_prefer_small_stacks, rules))
        changed.append(decision._replace(rules=rules))
    if sloppy:
        noise = min(1, round(noise + chance.uniform(0.03, 0.3), 2))
    return tuple(changed), varied, noise


def _prefer_small_stacks(rule: Rule) -> Rule:
    condition = tuple(
        tuple(clause._replace(negated=clause.negated ^ (clause.input == "mass")) for clause in run)
        for run in rule.condition
    )
    return rule._replace(condition=condition)


def _reweigh(rules: tuple[Rule, ...], wildness: float, chance: Random) -> tuple[Rule, ...]:
    kept = []
    for rule in rules:
        if rule.weight >= FIRM_WEIGHT or not rule.condition:
            kept.append(rule)
        elif chance.random() >= FORGETFULNESS * wildness:
            weight = rule.weight * 3 ** (wildness * (2 * chance.random() - 1))
            kept.append(Rule(rule.condition, rule.word, _tidy(weight)))
    return tuple(kept)


def _shift(meaning: Shape | Formula, wildness: float, chance: Random) -> Shape | Formula:
    """Slides a set along its input, by up to half of its width."""
    if isinstance(meaning, Formula):
        return meaning
    kind, points = meaning
    slide = wildness * (chance.random() - 0.5)
    if kind == "bell":
        return Shape(kind, (_tidy(points[0] + slide * points[1]), *points[1:]))
    slide *= points[-1] - points[0]
    return Shape(kind, tuple([_tidy(point + slide) for point in points]))


def _tidy(number: float) -> float:
    if abs(number) > LARGEST_NUMBER:
        return LARGEST_NUMBER if number > 0 else -LARGEST_NUMBER
    return round(number * 1000) / 1000
