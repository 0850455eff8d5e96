"""python -m wheels.build [TARGET ...] compiles with Zig's Clang, and puts the wheels in dist/."""

import os
import shlex
import shutil
import subprocess
import sys
from importlib.resources import files

import click

from wheels.targets import CPYTHON, PYTHON, ROOT, TARGETS, Target


def toolchain(target: Target) -> dict[str, str]:
    """The variables that make setuptools build for `target`."""
    compiler = [str(files("ziglang") / "zig"), "cc", "-target", target.triple]
    headers = target.home / "include" / f"python{PYTHON}"
    flags, linking = ["-DNDEBUG", "-fomit-frame-pointer"], []
    if target.system == "win":
        headers = headers.parent
        flags += ["-DMS_WIN64"]  # pyconfig.h sets it only for Microsoft's compiler
        linking = [str(target.home / "libs" / f"python{CPYTHON}.lib")]
        linking += ["-Wl,--out-implib,build/unused.lib"]  # or it would land in the wheel
    elif target.system == "osx":
        linking = ["-undefined", "dynamic_lookup"]
    return {
        "CC": shlex.join(compiler),
        "CFLAGS": shlex.join([f"-I{headers}", *flags]),
        "LDSHARED": shlex.join([*compiler, "-shared", "-O3", "-s", *linking]),
        "SETUPTOOLS_EXT_SUFFIX": target.suffix,
        "_PYTHON_HOST_PLATFORM": target.platform,
    }


def build(target: Target) -> None:
    target.fetch_python()
    # setuptools would pack whatever an earlier build left there. Zig's cache makes up the time.
    for stale in (ROOT / "build").glob(f"lib.{target.platform}-*"):
        shutil.rmtree(stale)
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--quiet"]
    subprocess.run(command, check=True, cwd=ROOT, env=os.environ | toolchain(target))


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(TARGETS)))
def main(names: tuple[str, ...]) -> None:
    for name in names or TARGETS:
        build(TARGETS[name])


if __name__ == "__main__":
    main()
