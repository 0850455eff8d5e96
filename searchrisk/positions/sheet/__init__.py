"""A board as a sheet of territory, owner and armies: CSV, or a spreadsheet's own file."""

from searchrisk.positions.sheet.players import seat_players
from searchrisk.positions.sheet.rows import BLIZZARD, HIDDEN, read_sheet, write_sheet

__all__ = ["BLIZZARD", "HIDDEN", "read_sheet", "seat_players", "write_sheet"]
