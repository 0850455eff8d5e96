import json

import pytest

from searchrisk._plumbing.extras import require
from searchrisk.errors import InputError


def test_an_installed_module_is_returned():
    assert require("json", "anything") is json


def test_a_missing_extra_gets_a_command_that_installs_its_libraries_and_builds_nothing():
    command = r'pip install "gymnasium>=[\d.]+" "pettingzoo>=[\d.]+"$'
    with pytest.raises(InputError, match=f"absent_library.*{command}"):
        require("absent_library.part", "rl")
