"""The platforms and versions of Python that wheels are built for, each with its own Python."""

import os
import subprocess
import sysconfig
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
PYTHONS = [
    classifier.rpartition(" ")[2]
    for classifier in PROJECT["classifiers"]
    if classifier.startswith("Programming Language :: Python :: 3.")
]
GLIBC = "2.28"


@dataclass(frozen=True)
class Target:
    name: str  # as conda-forge has it
    triple: str  # as Zig has it
    platform: str  # as setuptools has it
    abi: str  # as it stands in the names of Python's modules
    python: str = sysconfig.get_python_version()

    def __str__(self) -> str:
        return f"{self.name}-{self.python}"

    @property
    def cpython(self) -> str:
        return self.python.replace(".", "")

    @property
    def system(self) -> str:
        return self.name.partition("-")[0]

    @property
    def processor(self) -> str:
        return self.triple.partition("-")[0]

    @property
    def tag(self) -> str:
        return self.platform.replace("-", "_").replace(".", "_")

    @property
    def suffix(self) -> str:
        if self.system == "win":
            return f".cp{self.cpython}-{self.abi}.pyd"
        return f".cpython-{self.cpython}-{self.abi}.so"

    @property
    def wheel(self) -> Path:
        release = f"{PROJECT['name']}-{PROJECT['version']}"
        return ROOT / "dist" / f"{release}-cp{self.cpython}-cp{self.cpython}-{self.tag}.whl"

    @property
    def home(self) -> Path:
        """Where `fetch_python` puts the target's Python."""
        return ROOT / "build" / "pythons" / str(self)

    @property
    def interpreter(self) -> Path:
        """The file that holds Python's C API."""
        inside = f"python{self.cpython}.dll" if self.system == "win" else f"bin/python{self.python}"
        return self.home / inside

    def fetch_python(self) -> None:
        if self.interpreter.exists():
            return
        runnable = [f"sysroot_{self.name}={GLIBC}", "libstdcxx"]  # so that qemu can run it
        command = ["micromamba", "create", "-qy", "--override-channels", "-c", "conda-forge"]
        command += ["--platform", self.name, "-p", str(self.home), f"python={self.python}"]
        command += runnable if self.system == "linux" else ["--no-deps"]
        subprocess.run(command, check=True, env=os.environ | {"CONDA_OVERRIDE_GLIBC": GLIBC})


def _linux(name: str, processor: str) -> Target:
    abi = f"{processor}-linux-gnu"
    return Target(name, f"{abi}.{GLIBC}", f"manylinux-{GLIBC}-{processor}", abi)


TARGETS = {
    target.name: target
    for target in (
        _linux("linux-64", "x86_64"),
        _linux("linux-aarch64", "aarch64"),
        Target("osx-64", "x86_64-macos.11.0", "macosx-11.0-x86_64", "darwin"),
        Target("osx-arm64", "aarch64-macos.11.0", "macosx-11.0-arm64", "darwin"),
        Target("win-64", "x86_64-windows-gnu", "win-amd64", "win_amd64"),
    )
}
EVERY_TARGET = [replace(target, python=each) for target in TARGETS.values() for each in PYTHONS]
