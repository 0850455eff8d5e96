import os

import msgspec
import pytest

from searchrisk import InputError
from searchrisk._plumbing.decoding import convert, decode_json, decode_text, read_file, read_json


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_json_file_reads_the_same_in_each_encoding(tmp_path, encoding):
    (tmp_path / "a.json").write_text('{"Cœur": "Thüringen"}\r\n', encoding)
    assert read_json(tmp_path / "a.json") == {"Cœur": "Thüringen"}


@pytest.mark.parametrize(
    ("data", "text"),
    [
        *((text.encode(), text) for text in ("€uro", "a→b", "東京", "\x1a\x00é", "Ã©")),
        ("# coding: latin-1\nÉ".encode(), "# coding: latin-1\nÉ"),
        (b"\x85\x80", "…€"),
        (b"\x81\xe9", "\x81é"),
        (b"\xef\xbb\xbfQu\xe9bec", "Québec"),
        (b"\xfe\xff\x00\xe9", "é"),
        pytest.param(b"a" * 11_000_000 + b"\x80", "a" * 11_000_000 + "€", id="long"),
    ],
)
def test_an_encoding_is_chosen_by_rule_however_odd_the_text_looks(data, text):
    assert decode_text(data) == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ('{"a": 1,\n"b" 2}', "line 2, column 5: expecting ':'"),
        ('{"a": [1,]}', "comma"),
        ('{"a": 1', "ends too early"),
        ("{'a': 1}", "double quotes"),
        ("// mine\n{}", "no comments"),
        ("[NaN]", "NaN is not a number"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        (b'"\xff"', "invalid JSON"),
        ('"\ud800"', "invalid JSON"),
    ],
)
def test_broken_json_gets_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        decode_json(text)


def test_a_key_with_two_values_in_a_file_is_refused(tmp_path):
    (tmp_path / "a.json").write_text('{"Peru": 1, "Peru": 2}')
    with pytest.raises(InputError, match="'Peru' is given twice"):
        read_json(tmp_path / "a.json")


def test_convert_names_the_place():
    class Stack(msgspec.Struct):
        armies: list[int]

    with pytest.raises(InputError, match=r"^Peru\.armies\[1\]: expected `int`, got `str`$"):
        convert({"armies": [1, "2"]}, Stack, "Peru")


def test_only_regular_files_of_bounded_size_are_read(tmp_path):
    (tmp_path / "big").write_bytes(b"12345")
    assert read_file(tmp_path / "big", limit=5) == b"12345"
    causes = {
        tmp_path / "big": "larger than 4 bytes",
        tmp_path / "absent": "No such file",
        tmp_path: "folder",
        os.devnull: "not a regular file",
        "a\0b": "null",
    }
    for path, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            read_file(path, limit=4)
