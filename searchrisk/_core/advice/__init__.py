"""Comparing whole turns, and the answer."""
