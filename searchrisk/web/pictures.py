"""The screenshots that users paste."""

from typing import Annotated

from msgspec import Meta

from searchrisk._core.game.board import MAX_TERRITORIES
from searchrisk._plumbing.extras import require
from searchrisk.web.scenes import Json, sent_map

Pixel = Annotated[float, Meta(ge=0, le=100_000)]
Places = Annotated[list[tuple[Pixel, Pixel]], Meta(min_length=2, max_length=MAX_TERRITORIES)]


def read_picture(content: bytes, maps: list[str | Json], kept: list[Json]) -> Json:
    """The reading, with the one of `maps` or of those `kept` from earlier pictures that fits."""
    boards = [sent_map(each) for each in (*maps, *kept)]
    scanning = require("searchrisk.pictures.scanning", "pictures")
    reading = scanning.read_board(content, boards[: len(maps)], boards[len(maps) :])
    chosen = [*maps, *kept][boards.index(reading.map)] if reading.map else None
    return {**reading.to_dict(), "map": chosen}


def propose_borders(places: Places) -> object:
    return require("searchrisk.pictures.borders", "pictures").propose_borders(places)
