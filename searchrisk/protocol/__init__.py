"""The engine protocol: one JSON request a line in, one JSON reply a line out."""

from searchrisk.protocol.players import Players
from searchrisk.protocol.server import LONGEST_LINE, answer, serve

__all__ = ["LONGEST_LINE", "Players", "answer", "serve"]
