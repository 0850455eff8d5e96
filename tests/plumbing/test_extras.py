import json

import pytest

from searchrisk._plumbing.extras import require
from searchrisk.errors import InputError


def test_an_installed_module_is_returned():
    assert require("json", "anything") is json


def test_a_missing_extra_gets_the_command_that_installs_it():
    with pytest.raises(InputError, match=r'absent_library.*pip install "\.\[rl\]"'):
        require("absent_library.part", "rl")
