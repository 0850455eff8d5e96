"""Saves a match's games as they are played."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from searchrisk._plumbing.files import write_file
from searchrisk.errors import InputError
from searchrisk.records import SUFFIX


@contextlib.contextmanager
def record_writer(path: Path, games: int) -> Iterator[Callable[[int, bytes], object]]:
    """Saves numbered games: all in one new file if it ends in .jsonl, else in a folder."""
    if path.exists() and (path.suffix.lower() == SUFFIX or not path.is_dir()):
        raise InputError(f"record: {path} already exists; choose another name")
    if path.suffix.lower() == SUFFIX:
        with path.open("xb") as file:

            def append(number: int, data: bytes) -> None:
                file.write(data)
                file.flush()

            try:
                yield append
            finally:
                if not file.tell():
                    path.unlink()
        return
    if any(path.glob(f"game-*{SUFFIX}")):
        raise InputError(f"record: {path} already holds games; choose another folder")
    path.mkdir(parents=True, exist_ok=True)
    digits = max(4, len(str(games)))
    yield lambda number, data: write_file(path / f"game-{number:0{digits}}{SUFFIX}", data)
