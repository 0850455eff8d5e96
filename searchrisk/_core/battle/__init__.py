"""Dice, and the battles fought with them."""
