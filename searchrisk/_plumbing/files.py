"""Writes files so that a full disk, a kill or Ctrl-C never damages one that was there."""

import os
import shutil
from pathlib import Path

from searchrisk.errors import InputError


def refuse_existing(path: str | os.PathLike[str]) -> None:
    """Raise if `path` is taken. Call it before long work whose result goes there."""
    if os.path.lexists(path):
        raise InputError(f"{path} already exists; choose another name, or ask to overwrite it")


def write_file(
    path: str | os.PathLike[str], content: str | bytes, *, overwrite: bool = False
) -> None:
    """Write all of `content` (text as UTF-8) or nothing. Only `overwrite` replaces a file."""
    if not overwrite:
        refuse_existing(path)
    data = content.encode() if isinstance(content, str) else content
    if Path(path).exists() and not Path(path).is_file():
        Path(path).write_bytes(data)  # a device or a pipe must not be replaced
        return
    target = Path(os.path.realpath(path))  # a link keeps pointing at its file
    draft = target.with_name(f".searchrisk-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if not overwrite:
            refuse_existing(path)  # it may have appeared during the write
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from error
    finally:
        draft.unlink(missing_ok=True)
