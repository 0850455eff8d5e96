import shutil

import pytest


@pytest.fixture(scope="session")
def swipl():
    path = shutil.which("swipl")
    if path is None:
        pytest.skip("SWI-Prolog is not installed")
    return path
