"""Seeds made from other seeds."""

import hashlib


def derived_seed(*parts: int | str) -> int:
    """64 bits that `parts` decide, and from which they cannot be worked out."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest())
