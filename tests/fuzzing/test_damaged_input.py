import pytest

from tests.fuzzing import TARGETS, fuzz


@pytest.mark.parametrize("target", TARGETS)
def test_damaged_input_works_or_gets_a_clear_error(target):
    refusals = {fuzz(target, seed) for seed in range(150)}
    assert None in refusals  # some damage is light enough to get past the reader
    assert len(refusals) > 1
