"""Reads a board from a screenshot. `scan` needs the extra 'pictures'."""

import os
import re

from searchrisk._plumbing.decoding import read_file
from searchrisk._plumbing.extras import require
from searchrisk.errors import InputError
from searchrisk.maps import MapSpec, load_map
from searchrisk.pictures.reading import Marker, Reading

__all__ = ["PICTURE_MARKS", "Marker", "Reading", "is_picture", "scan"]

LARGEST_PICTURE = 32 * 2**20  # bytes
PICTURE_MARKS = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0", re.DOTALL
)


def is_picture(path: str | os.PathLike[str]) -> bool:
    """Whether the file starts as a picture does. Whoever reads it next reports any fault."""
    if not os.path.isfile(path):  # noqa: PTH113
        return False
    with open(path, "rb") as file:  # noqa: PTH123
        return bool(PICTURE_MARKS.match(file.read(16)))


def scan(picture: str | os.PathLike[str] | bytes, map: MapSpec | None = None) -> Reading:
    """Read the markers in a picture, given as a path or as a file's content.

    They are matched to the territories of `map`, or of the classic board, if it fits them.
    """
    scanning = require("searchrisk.pictures.scanning", "pictures")
    board = load_map("classic" if map is None else map)
    if not board.coordinates:
        raise InputError("it has no coordinates, so markers cannot be matched to it", "map")
    data = picture if isinstance(picture, bytes) else read_file(picture, LARGEST_PICTURE)
    reading: Reading = scanning.read_board(data, [board])
    return reading
