"""Builds the Cython core. SEARCHRISK_CHECKED=1 turns on bounds checks and keeps debug symbols."""

import os
import subprocess
from functools import cached_property
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CHECKED = os.environ.get("SEARCHRISK_CHECKED") == "1"
SOURCES = sorted(Path("ext").rglob("*.pyx"))
if not SOURCES:
    raise SystemExit("no Cython sources under ext/: the package would have no core")

# The two math flags change no result; they let the compiler vectorise sqrt, min and max.
FAST = ["-O3", "-g0", "-fno-math-errno", "-fno-trapping-math"]
QUIET = ["-Wno-unused-function", "-Wno-uninitialized"]  # false alarms in generated C
# What processors and compilers would each settle in their own way, and so play different games.
REPEATABLE = ["-ffp-contract=off", "-fsigned-char", "-fwrapv"]
# In eval/ no number is infinite or NaN, and a constant such as 0.1 is a float.
FINITE = ["-ffinite-math-only", "-fno-signed-zeros"]
FLOAT_CONSTANTS_IN_GCC = ["-fsingle-precision-constant"]
FLOAT_CONSTANTS_IN_CLANG = ["-Xclang", "-cl-single-precision-constant"]


class BuildCore(build_ext):
    @cached_property
    def macros(self) -> list[str]:
        """They tell which compiler this is, whatever its command is called."""
        command = [*self.compiler.compiler_so, "-dM", "-E", "-xc", "-"]
        return subprocess.check_output(command, input="", text=True).split()

    def build_extension(self, ext: Extension) -> None:
        flags = (["-O1", "-g1"] if CHECKED else FAST) + QUIET + REPEATABLE
        if ext.name.startswith("searchrisk._core.eval."):
            is_clang = "__clang__" in self.macros
            flags += FINITE + (FLOAT_CONSTANTS_IN_CLANG if is_clang else FLOAT_CONSTANTS_IN_GCC)
        ext.extra_compile_args = flags
        ext.depends = [*ext.depends, "setup.py"]
        super().build_extension(ext)


setup(
    ext_modules=cythonize(
        [
            Extension(
                ".".join(source.relative_to("ext").with_suffix("").parts), [source.as_posix()]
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
    cmdclass={"build_ext": BuildCore},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
