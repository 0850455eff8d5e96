"""The compiled core. Its sources are in ext/; nothing here is public."""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location

from searchrisk._core.base.processor import HAS_AVX2


class _Avx2Finder:
    """Loads a module's twin in its place: `rules_avx2` is the C of `rules`, compiled for AVX2."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, _: object = None) -> ModuleSpec | None:
        twin = name.startswith(f"{__name__}.") and PathFinder.find_spec(f"{name}_avx2", path)
        return spec_from_file_location(name, twin.origin) if twin else None


if HAS_AVX2:
    sys.meta_path.insert(0, _Avx2Finder)
