"""Estimates each player's chance."""
