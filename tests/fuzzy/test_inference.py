import numpy as np
import pytest
import simpful

from searchrisk._core.players.fuzzy.inference import SAMPLES
from searchrisk.fuzzy import parse_personality

INPUT_SETS = """
SET odds poor = trapezoid 0 0 0.3 0.7
SET odds even = triangle 0.2 0.5 0.9
SET odds good = bell 1 0.3 2
SET exposure low = falling 0.2 0.8
SET exposure high = rising 0.4 0.9
"""
RULES = """
IF odds IS good AND exposure IS low THEN attack IS eager
IF odds IS even AND exposure IS NOT low THEN attack IS wary
IF odds IS poor OR odds IS even AND exposure IS high THEN attack IS never
"""
ORACLE_RULES = [
    "IF (odds IS good) AND (exposure IS low) THEN (attack IS eager)",
    "IF (odds IS even) AND (NOT (exposure IS low)) THEN (attack IS wary)",
    "IF (odds IS poor) OR ((odds IS even) AND (exposure IS high)) THEN (attack IS never)",
]
POINTS = np.random.default_rng(0).random((25, 2)).tolist()


def variable(**sets):
    return simpful.LinguisticVariable(
        [simpful.FuzzySet(function=shape, term=word) for word, shape in sets.items()],
        universe_of_discourse=[0, 1],
    )


class Bell(simpful.MF_object):
    def _execute(self, x):
        return 1 / (1 + abs((x - 1) / 0.3) ** 4)


def oracle(product, rules=ORACLE_RULES):
    system = simpful.FuzzySystem(["AND_PRODUCT"] if product else None, False, verbose=False)
    trapezoid, triangle = simpful.Trapezoidal_MF, simpful.Triangular_MF
    system.add_linguistic_variable(
        "odds", variable(poor=trapezoid(0, 0, 0.3, 0.7), even=triangle(0.2, 0.5, 0.9), good=Bell())
    )
    system.add_linguistic_variable(
        "exposure", variable(low=trapezoid(0, 0, 0.2, 0.8), high=trapezoid(0.4, 0.9, 1, 1))
    )
    system.add_rules(rules)
    return system


def agree(text, system, infer):
    personality = parse_personality(INPUT_SETS + text)
    for odds, exposure in POINTS:
        system.set_variable("odds", odds)
        system.set_variable("exposure", exposure)
        ours = personality.infer("attack", odds=odds, exposure=exposure)
        assert ours == pytest.approx(infer()["attack"], abs=1e-3)


@pytest.mark.parametrize("product", [False, True])
def test_sugeno_agrees_with_simpful(product):
    system = oracle(product)
    system.set_crisp_output_value("never", 0.1)
    system.set_crisp_output_value("wary", 0.45)
    system.set_output_function("eager", "0.6 + 0.5*odds - 0.25*exposure")
    text = f"""METHOD attack sugeno {"product" * product}
    SET attack never = 0.1
    SET attack wary = 0.45
    SET attack eager = 0.6 + 0.5 odds - 0.25 * exposure"""
    agree(text + RULES, system, system.Sugeno_inference)


@pytest.mark.parametrize("product", [False, True])
def test_weighted_mamdani_with_the_centroid_agrees_with_simpful(product):
    system = oracle(product, [*ORACLE_RULES[:2], ORACLE_RULES[2] + " WEIGHT 0.5"])
    never, wary = simpful.Trapezoidal_MF(0, 0, 0.1, 0.4), simpful.Triangular_MF(0.2, 0.4, 0.8)
    system.add_linguistic_variable("attack", variable(never=never, wary=wary, eager=Bell()))
    text = f"""METHOD attack centroid {"product" * product}
    SET attack never = trapezoid 0 0 0.1 0.4
    SET attack wary = triangle 0.2 0.4 0.8
    SET attack eager = bell 1 0.3 2"""
    rules = RULES.rstrip() + " WEIGHT 0.5"
    agree(text + rules, system, lambda: system.Mamdani_inference(subdivisions=SAMPLES))


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("centroid", (0.2 * 0.1 + 0.1 * 0.8) / 0.3),
        ("bisector", 0.15),
        ("mean-of-maximum", 0.1),
    ],
)
def test_each_method_reduces_a_tall_and_a_low_block_as_geometry_says(method, expected):
    personality = parse_personality(f"""METHOD attack {method}
    SET attack left = trapezoid 0 0 0.2 0.2
    SET attack right = trapezoid 0.6 0.6 1 1
    ALWAYS attack IS left
    ALWAYS attack IS right WEIGHT 0.25""")
    assert personality.infer("attack") == pytest.approx(expected, abs=1 / SAMPLES)


def test_sugeno_weights_count_as_votes():
    personality = parse_personality("ALWAYS attack IS eager WEIGHT 3\nALWAYS attack IS never")
    assert personality.infer("attack") == pytest.approx(0.75)


@pytest.mark.parametrize("method", ["sugeno", "centroid", "bisector", "mean-of-maximum"])
def test_a_decision_is_0_where_no_rule_applies(method):
    personality = parse_personality(f"METHOD attack {method}\nIF odds IS good THEN attack IS eager")
    assert personality.infer("attack", odds=0.1) == 0
    assert personality.infer("attack", odds=1) > 0.9
