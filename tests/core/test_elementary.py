"""The core's own exp, log and the rest, which stand in for those of each system's libm."""

import math
import re
from pathlib import Path

import numpy as np
import pytest

from searchrisk._core.base.elementary import tabulate

EXACT_IN_LIBM = {"ceil", "fabs", "floor", "frexp", "isnan", "ldexp", "lrint", "sqrt"}


@pytest.mark.parametrize(
    ("name", "oracle", "points", "error"),
    [
        ("exp", math.exp, np.linspace(-700, 700, 2001), 1e-15),
        ("expf", math.exp, np.linspace(-87, 87, 20001, dtype=np.float32), 4e-7),
        ("log", math.log, np.geomspace(1e-300, 1e300, 2000), 1e-15),
        ("log", math.log, np.linspace(0.5, 2, 2000), 1e-15),
        ("log2", math.log2, np.geomspace(1e-9, 1e9, 2000), 1e-15),
        ("pow", lambda x: x**1.8, np.geomspace(1e-20, 10, 2000), 1e-13),
        ("erfc", math.erfc, np.linspace(-9, 9, 2001), 1e-12),
    ],
)
def test_they_agree_with_libm(name, oracle, points, error):
    points = points.tolist()
    found = [tabulate(x, 1.8)[name] for x in points]
    np.testing.assert_allclose(found, [oracle(x) for x in points], rtol=error)


def test_the_ends_of_their_ranges():
    assert [tabulate(2.0**twos)["log2"] for twos in range(-5, 40)] == list(range(-5, 40))
    assert [tabulate(0)[name] for name in ("exp", "expf", "log", "erfc")] == [1, 1, -math.inf, 1]
    assert [tabulate(x)["exp"] for x in (-math.inf, -800, 800)] == [0, 0, math.inf]
    assert [tabulate(x, 2.5)["pow"] for x in (0, 1, math.inf)] == [0, 1, math.inf]
    assert tabulate(0, 0)["pow"] == 1
    assert 0 < tabulate(-1e9)["expf"] < 1e-37 and 1e37 < tabulate(1e9)["expf"] < math.inf


def test_the_core_takes_nothing_from_libm_that_systems_round_differently():
    sources = (Path(__file__).resolve().parents[2] / "ext").rglob("*.p[xy][dx]")
    text = "".join(path.read_text(encoding="utf-8") for path in sources)
    names = ", ".join(re.findall(r"^from libc\.math cimport (.*)", text, re.M)).split(", ")
    for block in re.findall(r'^cdef extern from "<math\.h>".*\n((?: .*\n)+)', text, re.M):
        names += re.findall(r"(\w+)\(", block)
    functions = {name.removesuffix("f") for name in names if name.islower()}
    assert "sqrt" in functions and functions <= EXACT_IN_LIBM
