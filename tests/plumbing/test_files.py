import errno
import os

import pytest

from searchrisk import InputError
from searchrisk._plumbing.files import write_file


@pytest.fixture
def kept(tmp_path):
    write_file(tmp_path / "kept", "old")
    return tmp_path / "kept"


def test_a_file_is_replaced_only_on_request(kept):
    with pytest.raises(InputError, match="already exists"):
        write_file(kept, "new")
    assert kept.read_text() == "old"
    write_file(kept, "né", overwrite=True)
    assert kept.read_bytes() == "né".encode()


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(kept, monkeypatch, failure):
    def fail(_):
        raise failure

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(failure)):
        write_file(kept, "new", overwrite=True)
    assert [path.read_text() for path in kept.parent.iterdir()] == ["old"]


def test_replacing_keeps_links_and_permissions(kept):
    kept.chmod(0o600)
    link = kept.with_name("link")
    link.symlink_to(kept)
    write_file(link, b"new", overwrite=True)
    assert (link.is_symlink(), kept.read_text()) == (True, "new")
    assert kept.stat().st_mode & 0o777 == 0o600


def test_an_error_names_the_file_that_was_asked_for(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent/game\.json"):
        write_file(tmp_path / "absent/game.json", "")
