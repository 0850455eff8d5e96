"""Builds the Cython core. SEARCHRISK_CHECKED=1 turns on bounds checks and keeps debug symbols."""

import os
import subprocess
import sysconfig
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
# Clang would leave a long `inline` loop as a call, and not unroll it for each caller's constants.
INLINING_IN_CLANG = ["-mllvm", "-inlinehint-threshold=2000"]
# On x86-64 the folders where a search spends its time are compiled a second time, with these.
AVX2 = ["-mavx2", "-mpopcnt", "-mbmi", "-mbmi2"]
FOLDERS_WITH_TWINS = ("battle", "game", "routes", "eval", "search", "exact")


def folder_of(module: Extension) -> str:
    return module.name.split(".")[2]


def avx2_twin(module: Extension) -> Extension:
    """searchrisk/_core/__init__.py imports it in the module's place, where it can run."""
    source = Path(module.sources[0])
    twin = source.with_stem(f"{source.stem}_avx2")  # for an object file of its own
    if not twin.exists():
        twin.write_text(f'#include "{source.name}"\n', "utf-8")
    return Extension(
        f"{module.name}_avx2",
        [twin.as_posix()],
        depends=module.sources,
        extra_compile_args=AVX2,
    )


class BuildCore(build_ext):
    @cached_property
    def is_clang(self) -> bool:
        """Its command does not tell: on a Mac, `gcc` is Clang."""
        asking = ["--version", "-o", "build/version.o"]  # Zig writes an object even now
        return b"clang" in subprocess.check_output([*self.compiler.compiler_so, *asking])

    def build_extension(self, ext: Extension) -> None:
        if self.compiler.compiler_type == "msvc":
            raise SystemExit("Microsoft's compiler cannot build the core: see docs/platforms.md")
        flags = (["-O1", "-g1"] if CHECKED else FAST) + QUIET + REPEATABLE
        if self.is_clang:
            flags += INLINING_IN_CLANG
        if folder_of(ext) == "eval":
            flags += FINITE
            flags += FLOAT_CONSTANTS_IN_CLANG if self.is_clang else FLOAT_CONSTANTS_IN_GCC
        ext.extra_compile_args = ext.extra_compile_args + flags
        ext.depends = [*ext.depends, "setup.py"]
        super().build_extension(ext)


modules = cythonize(
    [
        Extension(".".join(source.relative_to("ext").with_suffix("").parts), [source.as_posix()])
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
)
if sysconfig.get_platform().endswith(("x86_64", "amd64")):
    modules += [avx2_twin(module) for module in modules if folder_of(module) in FOLDERS_WITH_TWINS]

setup(
    ext_modules=modules,
    cmdclass={"build_ext": BuildCore},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
