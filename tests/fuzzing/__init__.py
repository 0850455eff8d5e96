"""Seeded damage to good input. Each target must work, or raise InputError.

The tests run a little of each; `python -m tests.fuzzing` runs for longer.
"""

import random
import traceback

import searchrisk as sr
from tests.fuzzing import core, readers

TARGETS = {target.__name__: target for target in (*readers.TARGETS, core.core)}


def fuzz(target, seed):
    """None if the damaged input was accepted, or else the line of code that refused it."""
    try:
        TARGETS[target](random.Random(seed))
    except sr.InputError as error:
        while isinstance(error.__context__, sr.InputError):
            error = error.__context__
        *_, (frame, line) = traceback.walk_tb(error.__traceback__)
        return frame.f_code.co_filename, line
    return None
