"""Reads the games of other sites as the lines of a record.

An importer is a function from a file's JSON and its `Source` to a `Transcript`. To add a site,
write one and list it in `SITES`.
"""

import importlib
import re
from typing import Any

from searchrisk._plumbing.decoding import decode_edited_json
from searchrisk.importers.transcript import FORMAT, Source, Transcript

__all__ = ["FORMAT", "Source", "Transcript", "import_game", "site_of"]

# By a key that only its files have, each site's module.
SITES = {"roundInfo": "rgd.replays", "movelog": "warfish"}
_MARK = re.compile(rf'"format"\s*:\s*"{FORMAT}"|"({"|".join(SITES)})"\s*:\s*[{{\[]')


def site_of(text: str) -> str | None:
    """The module that reads the text; None for a record of our own, or anything else."""
    found = _MARK.search(text)
    return SITES.get(found[1]) if found else None


def import_game(text: str, source: Source) -> list[dict[str, Any]]:
    importer = importlib.import_module(f"{__name__}.{site_of(text)}")
    transcript: Transcript = importer.read(decode_edited_json(text.lstrip("\ufeff")), source)
    return transcript.lines()
