"""The compiled half of the fuzzy personalities."""
