"""Builds the Cython core. SEARCHRISK_CHECKED=1 turns on bounds checks and keeps debug symbols."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = os.environ.get("SEARCHRISK_CHECKED") == "1"
SOURCES = sorted(Path("ext").rglob("*.pyx"))
if not SOURCES:
    raise SystemExit("no Cython sources under ext/: the package would have no core")

# The two math flags change no result; they let the compiler vectorise sqrt, min and max.
FAST = ["-O3", "-g0", "-fno-math-errno", "-fno-trapping-math"]
QUIET = ["-Wno-unused-function", "-Wno-uninitialized"]  # false alarms in generated C

setup(
    ext_modules=cythonize(
        [
            Extension(
                ".".join(source.relative_to("ext").with_suffix("").parts),
                [source.as_posix()],
                extra_compile_args=(["-O1", "-g1"] if CHECKED else FAST) + QUIET,
            )
            for source in SOURCES
        ],
        include_path=["ext"],
        quiet=True,
        build_dir="build/checked" if CHECKED else "build/cython",
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
