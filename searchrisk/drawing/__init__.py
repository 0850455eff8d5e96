"""Pictures as SVG text: positions, odds and the chances over a game. They need no script."""

from searchrisk.drawing.board import map_svg, position_svg
from searchrisk.drawing.charts import Mark, chances_svg
from searchrisk.drawing.palette import Style, player_styles

__all__ = ["Mark", "Style", "chances_svg", "map_svg", "player_styles", "position_svg"]
