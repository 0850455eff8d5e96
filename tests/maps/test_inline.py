import csv
import json
import pickle
from types import MappingProxyType

import numpy as np
import pytest

from searchrisk import InputError
from searchrisk.maps import load_map
from tests.shared import DATA


def border_names(board):
    names = board.territories
    return {(names[a], names[b]) for a, targets in enumerate(board.borders) for b in targets}


def both_ways(pairs):
    return {pair for a, b in pairs for pair in ((a, b), (b, a))}


def inline(bonus=2, territories=("A", "B"), **changes):
    continents = {"Land": {"bonus": bonus, "territories": list(territories)}}
    return {"continents": continents, "borders": {"A": ["B"]}, **changes}


@pytest.mark.skipif(not DATA.exists(), reason="needs the reference data")
def test_the_classic_board_is_the_reference_board():
    def rows(name):
        return list(csv.reader((DATA / name).read_text().splitlines()))[1:]

    board = load_map("classic")
    assert border_names(board) == both_ways(rows("classic-borders.csv"))
    assert rows("classic-territories.csv") == [
        [board.territories[t], c.name, str(c.bonus)]
        for c in board.continents
        for t in c.territories
    ]


def test_risiko_differs_from_classic_in_three_borders():
    classic, risiko = border_names(load_map("classic")), border_names(load_map("RisiKo!"))
    assert classic - risiko == both_ways([("East Africa", "Middle East"), ("Afghanistan", "India")])
    assert risiko - classic == both_ways([("China", "Middle East")])


def test_a_map_is_equal_by_content_after_json_and_pickle():
    board = load_map("classic")
    copies = [load_map(board.to_dict()), pickle.loads(pickle.dumps(board))]
    assert {board, *copies} == {board} != {load_map("risiko")}
    assert [copy.name for copy in copies] == [None, "classic"]


def test_the_order_of_json_keys_does_not_matter():
    board = load_map("classic")
    assert load_map(json.loads(json.dumps(board.to_dict(), sort_keys=True))) == board
    zones = {f"Zone {n}": {"bonus": 1, "territories": [t]} for n, t in ((10, "A"), (9, "B"))}
    assert load_map(inline(continents=zones)).territories == ("B", "A")


def test_a_repeated_inline_map_is_reused_and_a_changed_one_is_not():
    spec = inline()
    assert load_map(spec) is load_map(inline())
    spec["borders"]["B"] = ["A"]
    assert load_map(spec).borders == ((1,), (0,))


def test_borders_are_directed_without_repeats_or_loops():
    assert load_map(inline(borders={"a": ["B", "b", "A"]})).borders == ((1,), ())


def test_numbers_and_other_containers_are_accepted():
    spec = inline(np.int64(3), (1, 2), borders=MappingProxyType({1: np.array([2])}))
    assert load_map(spec) == load_map(inline(3.0, ("1", "2"), borders={"1": ["2"]}))


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        (7, "map: expected a name, a path or an inline map"),
        ({"borders": {}}, "map: .*`continents`"),
        (inline(bonus="2"), "map.continents.Land.bonus: expected"),
        (inline(bonus=1.5), "whole number"),
        (inline(bonus=10_001), "to 10,000"),
        (inline(bonus=object()), "not a JSON value"),
        (inline(territories=[]), "Land: it has no territories"),
        (inline(territories="ABA"), "'A' is already in 'Land'"),
        (inline(territories=["A", "B\x1b"]), "control character"),
        (inline(territories=range(1025)), "at most 1,024 territories"),
        (inline(continents=dict.fromkeys(range(129))), "at most 128 continents"),
        (inline(borders={"A": ["C"]}), "map.borders.A: unknown territory 'C'"),
        (inline(borders={}), "no territory borders another"),
        (inline(coordinates={"A": [0, 0]}), "'B' is missing"),
        (inline(coordinates={"A": [0, 0], "B": [0, np.inf]}), r"map.coordinates.B\[1\]"),
    ],
)
def test_a_broken_inline_map_gets_its_field_and_cause(spec, message):
    with pytest.raises(InputError, match=message):
        load_map(spec)


def test_a_path_starts_from_the_folder_and_is_refused_without_one(tmp_path):
    file = tmp_path / "a.json"
    file.write_text(str(inline()).replace("'", '"'))
    assert load_map("a.json", tmp_path) == load_map(inline())
    for spec in (file, str(file)):
        with pytest.raises(InputError):
            load_map(spec, None)
