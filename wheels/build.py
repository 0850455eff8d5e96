"""python -m wheels.build [TARGET ...] compiles with Zig's Clang, and puts the wheels in dist/."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import click

from wheels.targets import PYTHONS, ROOT, TARGETS, Target


def toolchain(target: Target) -> dict[str, str]:
    """The variables that make setuptools build for `target`."""
    compiler = [str(files("ziglang") / "zig"), "cc", "-target", target.triple]
    headers = target.home / "include" / f"python{target.python}"
    flags, linking = ["-DNDEBUG", "-fomit-frame-pointer"], []
    if target.system == "win":
        headers = headers.parent
        flags += ["-DMS_WIN64"]  # pyconfig.h sets it only for Microsoft's compiler
        linking = [str(target.home / "libs" / f"python{target.cpython}.lib")]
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
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-q", "-o", folder]
        subprocess.run(command, check=True, cwd=ROOT, env=os.environ | toolchain(target))
        # setuptools has tagged it for the Python that ran the build.
        tags = [f"--{kind}-tag=cp{target.cpython}" for kind in ("python", "abi")]
        command = [sys.executable, "-m", "wheel", "tags", *tags, *Path(folder).iterdir()]
        subprocess.run(command, check=True)
        target.wheel.parent.mkdir(exist_ok=True)
        shutil.move(Path(folder, target.wheel.name), target.wheel)


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(TARGETS)))
@click.option("--python", "pythons", multiple=True, default=PYTHONS, show_default=True)
def main(names: tuple[str, ...], pythons: tuple[str, ...]) -> None:
    for name in names or TARGETS:
        for python in pythons:
            build(replace(TARGETS[name], python=python))


if __name__ == "__main__":
    main()
