"""Every player, built in or outside, behind one interface."""

from searchrisk.bots.base import Bot, BotError, CoreBot
from searchrisk.bots.registry import BotSpec, make_bot

__all__ = ["Bot", "BotError", "BotSpec", "CoreBot", "make_bot"]
