"""Imports the libraries that only an optional extra installs."""

import importlib
from types import ModuleType

from searchrisk.errors import InputError


def require(module: str, extra: str) -> ModuleType:
    """The imported module. If it is missing, the error gives the command that installs it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(
            f"this needs {error.name}, from the optional extra '{extra}'. "
            f"Run: pip install {' '.join(_libraries_of(extra))}"
        ) from None


def _libraries_of(extra: str) -> list[str]:
    """Asking for these, and not for the extra, spares a new build of the core."""
    from importlib.metadata import requires

    lines = (line.partition(";") for line in requires("searchrisk") or ())
    return [f'"{name.strip()}"' for name, _, marker in lines if f'extra == "{extra}"' in marker]
