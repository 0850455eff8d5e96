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
            f'In your clone of searchrisk, run: pip install ".[{extra}]"'
        ) from None
