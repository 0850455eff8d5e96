"""Makes one record of several files: another site's game with what it needs, or some boards."""

import functools
from typing import Any

from searchrisk.errors import InputError
from searchrisk.importers import Source, boards, site_of
from searchrisk.maps import parse_map
from searchrisk.positions import Position
from searchrisk.positions.loading import looks_like_json, position_text
from searchrisk.records import Record
from searchrisk.web.scenes import Json


def join_files(files: list[tuple[str, bytes]], setting: Json | None = None) -> str:
    """`files` are names and contents. Sheets take their map and rules from `setting`."""
    texts = [(name, position_text(content).lstrip("\ufeff")) for name, content in files]
    games = [at for at, (_, text) in enumerate(texts) if site_of(text)]
    if len(games) > 1:
        raise InputError("these files hold several games; open one at a time")
    if not games:
        loaders = [(name, functools.partial(_board, text, setting or {})) for name, text in texts]
        return Record.from_boards(boards.load(loaders)).to_bytes().decode()
    others = [each for at, each in enumerate(texts) if at not in games]
    maps = [text for _, text in others if '"_content"' not in text]

    def companion(word: str) -> str | None:
        return next((text for name, text in others if word.lower() in name.lower()), None)

    source = Source(parse_map(maps[0].encode()) if maps else None, companion)
    return Record.from_text(texts[games[0]][1], source=source).to_bytes().decode()


def _board(text: str, setting: Json, **fields: Any) -> Position:
    given = {} if looks_like_json(text) else {key: setting.get(key) for key in ("map", "rules")}
    return Position.from_text(text, **given | fields)
