"""The platforms that wheels are built for, each with its own copy of this version of Python."""

import os
import subprocess
import sysconfig
import tomllib
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
PYTHON = sysconfig.get_python_version()
CPYTHON = PYTHON.replace(".", "")
GLIBC = "2.28"


@dataclass(frozen=True)
class Target:
    name: str  # as conda-forge has it
    triple: str  # as Zig has it
    platform: str  # as setuptools has it
    abi: str  # as it stands in the names of Python's modules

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
            return f".cp{CPYTHON}-{self.abi}.pyd"
        return f".cpython-{CPYTHON}-{self.abi}.so"

    @property
    def wheel(self) -> Path:
        release = f"{PROJECT['name']}-{PROJECT['version']}"
        return ROOT / "dist" / f"{release}-cp{CPYTHON}-cp{CPYTHON}-{self.tag}.whl"

    @property
    def home(self) -> Path:
        """Where `fetch_python` puts the target's Python."""
        return ROOT / "build" / "pythons" / f"{self.name}-{PYTHON}"

    @property
    def interpreter(self) -> Path:
        """The file that holds Python's C API."""
        inside = f"python{CPYTHON}.dll" if self.system == "win" else f"bin/python{PYTHON}"
        return self.home / inside

    def fetch_python(self) -> None:
        if self.interpreter.exists():
            return
        runnable = [f"sysroot_{self.name}={GLIBC}", "libstdcxx"]  # so that qemu can run it
        command = ["micromamba", "create", "-qy", "--override-channels", "-c", "conda-forge"]
        command += ["--platform", self.name, "-p", str(self.home), f"python={PYTHON}"]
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
