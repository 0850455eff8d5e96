"""Ends a search from another thread."""

from searchrisk._core.engine cimport Engine


def cut_short(Engine engine not None):
    """Ends the stage that the search is in. Call it again until the search has returned."""
    engine.budget.spent = True
