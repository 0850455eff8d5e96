"""Tells one release of searchrisk from another."""

import functools
import hashlib
import importlib.metadata
from pathlib import Path

# Not the compiled core, whose files differ from one processor to the next.
_SHAPING_PLAY = (".py", ".weights", ".fuzzy", ".pl")


def version() -> str:
    return importlib.metadata.version("searchrisk")


@functools.cache
def fingerprint() -> str:
    """The version, and a digest that also tells apart two edited copies of it."""
    package, digest = Path(__file__).parents[1], hashlib.blake2b(digest_size=4)
    for path in sorted(package.rglob("*"), key=Path.as_posix):
        if path.suffix in _SHAPING_PLAY:
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return f"{version()}+{digest.hexdigest()}"
