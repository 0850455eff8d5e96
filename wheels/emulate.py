"""Runs the Linux wheels: under qemu on x86-64 with and without AVX2, and on aarch64.

Each must play the same seeded games as the checkout's own build, and pass the core's tests.
"""

import os
import platform
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import click

from wheels.build import build
from wheels.targets import ROOT, TARGETS, Target

PROCESSORS = {
    "avx2": ("linux-64", "max"),
    "sse": ("linux-64", "Nehalem"),  # the oldest that NumPy runs on
    "arm": ("linux-aarch64", "max"),
}
# qemu is 50 times slower, and cannot run the tests that start programs.
TESTS = (
    "tests/core",
    "tests/battles/test_endings.py",
    "tests/battles/test_other_dice.py",
    "tests/learning/test_features.py",
    "tests/positions/test_rules.py",
    "tests/search/test_signature.py",
)


def install(target: Target) -> Path:
    """The wheel with its dependencies and pytest, in a folder of their own."""
    folder = ROOT / "build" / "installed" / str(target)
    shutil.rmtree(folder, ignore_errors=True)
    command = [sys.executable, "-m", "pip", "install", "-q", "--only-binary", ":all:"]
    command += ["--python-version", target.python]
    command += ["--platform", target.tag, "--platform", f"manylinux2014_{target.processor}"]
    subprocess.run([*command, "--target", folder, target.wheel, "pytest"], check=True)
    return folder


def python_on(target: Target, model: str) -> list[str]:
    """The command that runs the target's Python. An aarch64 machine needs no qemu for its own."""
    processor = target.processor
    if processor == platform.machine() == "aarch64":
        return [str(target.interpreter)]
    libraries = target.home / f"{processor}-conda-linux-gnu" / "sysroot"
    qemu = [f"qemu-{processor}-static", "-cpu", model, "-L", str(libraries)]
    return [*qemu, str(target.interpreter)]


def run(python: list[str], package: Path, *arguments: str) -> str:
    """-P keeps the checkout's own package from coming before `package`."""
    settings = {"PYTHONPATH": f"{package}{os.pathsep}{ROOT}", "OPENBLAS_NUM_THREADS": "1"}
    command = [*python, "-P", "-m", *arguments]
    done = subprocess.run(
        command, cwd=ROOT, env=os.environ | settings, stdout=subprocess.PIPE, text=True
    )
    if done.returncode:
        raise click.ClickException(f"{' '.join(command)} failed:\n{done.stdout}")
    return done.stdout


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(PROCESSORS)))
@click.option("--test", "tests", multiple=True, help="Run this instead of the usual tests.")
@click.option("--python", "version", default=Target.python, show_default=True)
def main(names: tuple[str, ...], tests: tuple[str, ...], version: str) -> None:
    expected = run([sys.executable], ROOT, "wheels.games")
    installed: dict[Target, Path] = {}
    for name in names or PROCESSORS:
        system, model = PROCESSORS[name]
        target = replace(TARGETS[system], python=version)
        if target not in installed:
            build(target)
            installed[target] = install(target)
        python, package = python_on(target, model), installed[target]
        if (played := run(python, package, "wheels.games")) != expected:
            raise click.ClickException(f"{name} played\n{played}but the checkout\n{expected}")
        options = ("-q", "--import-mode=importlib", "-o", "addopts=", "-o", "pythonpath=")
        verdict = run(python, package, "pytest", *options, *(tests or TESTS)).splitlines()[-1]
        click.echo(f"{name}: the same {len(played.splitlines())} games and searches; {verdict}")


if __name__ == "__main__":
    main()
