"""Describes a position in numbers that suit any map."""
