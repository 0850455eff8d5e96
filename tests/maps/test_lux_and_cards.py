import pickle
from pathlib import Path

import numpy as np
import pytest

import searchrisk as sr
from searchrisk.maps import parse_map
from searchrisk.maps.layout import layout, outline_layout
from searchrisk.maps.loading import open_map
from searchrisk.maps.outlines import MOST_CORNERS
from searchrisk.prolog.facts import atom, to_prolog
from searchrisk.web.scenes import scene
from tests.boards import conquer, holding
from tests.shared import DATA, needs_data

LUX = """<?xml version="1.0" ?>
<luxboard><title>Shores</title>
<continent><continentname>Salt & Sand</continentname><bonus>2</bonus>
<country><id>7</id><name>Old Port</name><adjoining>0</adjoining><armylocation>10,90</armylocation>
</country>
<country><id>0</id><adjoining>7,3,</adjoining><polygon>0,0 20,0 10,30 </polygon></country>
</continent>
<continent><bonus>1</bonus>
<country><id>3</id><name>D&#252;ne</name><adjoining>0</adjoining><polygon>50,5</polygon></country>
</continent></luxboard>
"""
OUTLINED = (Path(__file__).parent / "isles.luxb").read_text()
# The continents are not in the order that they will have.
MAP = """[files]
crd shores.cards
[continents]
West 1
East 1
North 1
[countries]
1 Port 1
2 Dune 2
3 Cape 3
4 Reef 3
[borders]
1 2
2 1 3
3 2 4
4 3
"""
CARDS = """; a deck
[cards]
Cannon 1
Cannon 2
Cavalry 3
Cannon 4
Infantry 9
wildcard
[missions]
0 0 0  1 * 0  West and one more.
0 0 0  1 2 3  All three.
0 0 0  1 7 0  There is no seventh.
0 3 2  0 0 0  Three, with two armies each.
1 4 1  0 0 0  Destroy the first player.
"""


def test_a_lux_map_has_its_names_borders_and_places():
    assert parse_map(LUX.encode()).to_dict() == {
        "continents": {
            "Continent 2": {"bonus": 1, "territories": ["Düne"]},
            "Salt & Sand": {"bonus": 2, "territories": ["Old Port", "Territory 0"]},
        },
        "borders": {
            "Düne": ["Territory 0"],
            "Old Port": ["Territory 0"],
            "Territory 0": ["Düne", "Old Port"],
        },
        "coordinates": {"Düne": [50, -5], "Old Port": [10, -90], "Territory 0": [10, -10]},
        "outlines": {"Territory 0": ["0,0 20,0 10,-30"]},
    }


def test_outlines_outlive_json_a_record_and_pickling():
    board = parse_map(OUTLINED.encode())
    assert board.outlines[2] == (
        ((130, 0), (136, 0), (133, -5.5)),
        ((60, 0), (120, 0), (120, -40), (60, -40)),
    )
    assert board.coordinates[2] == (90, -20)  # amid the larger island
    record = sr.Record(sr.Position.new(2, board, seed=1)).to_bytes().decode()
    assert sr.Record.from_text(record).start.map == board == pickle.loads(pickle.dumps(board))
    assert sr.load_map({**board.to_dict(), "outlines": None}) != board


def test_each_centre_is_laid_out_within_its_outline():
    board = parse_map(OUTLINED.encode())
    for centre, outline in zip(layout(board), outline_layout(board), strict=True):
        for at, along in zip(centre, zip(*outline[-1], strict=True), strict=True):
            assert 0 <= min(along) < at < max(along) <= 1000


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"coordinates": None}, "map.outlines: they need `coordinates`"),
        ({"outlines": {"Dune": ["0,0 1,1"]}}, "Dune: a polygon has at least 3 points"),
        ({"outlines": {"Dune": ["0,0 1,1 nan,2"]}}, "Dune: expected points"),
        ({"outlines": {"Dune": ["0,0 1,1 1e99,2"]}}, "Dune: a coordinate is larger"),
        ({"outlines": {"Dune": ["0,0 " * (MOST_CORNERS + 1)]}}, "at most 100,000 points"),
        ({"outlines": {"Moon": []}}, "unknown territory 'Moon'"),
    ],
)
def test_faulty_outlines_are_refused(change, message):
    with pytest.raises(sr.InputError, match=message):
        sr.load_map(parse_map(OUTLINED.encode()).to_dict() | change)


def test_a_lux_map_with_too_fine_outlines_opens_without_them(tmp_path):
    (path := tmp_path / "fine.luxb").write_text(LUX.replace("0,0 ", "0,0 " * MOST_CORNERS, 1))
    opened = open_map(path)
    assert opened.map.outlines is None
    assert opened.oddities[0].places == ("100,002 points",)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("7,3,", "7,4", "line 6: there is no territory number 4"),
        ("<id>3", "<id>7", "line 9: territory number 7 is already used on line 4"),
        ("<bonus>1</bonus>", "", "line 8: the bonus of 'Continent 2' must be a number"),
        ("50,5", "50", "line 9: expected points"),
        ("</luxboard>", "", "line 10: invalid XML"),
        ("luxboard", "svg", "not a map"),
        ("<luxboard>", '<!DOCTYPE a [<!ENTITY b "c">]><luxboard>', "declares no XML entities"),
    ],
)
def test_a_faulty_lux_map_is_refused_with_its_line(old, new, message):
    with pytest.raises(sr.InputError, match=message):
        parse_map(LUX.replace(old, new).encode())


@pytest.fixture
def shores(tmp_path):
    (tmp_path / "shores.map").write_text(MAP)
    (tmp_path / "shores.cards").write_text(CARDS)
    return tmp_path / "shores.map"


def test_the_cards_beside_a_map_become_its_deck(shores):
    opened = open_map(shores)
    assert opened.map.to_dict()["deck"] == {
        "cards": {"Port": "artillery", "Dune": "artillery", "Cape": "cavalry", "Reef": "artillery"},
        "wilds": 1,
        "continents": [["West", "any"], ["West", "East", "North"]],
        "territories": [[3, 2]],
        "destroy": 4,
    }
    assert [oddity.places for oddity in opened.oddities] == [("line 7",), ("line 12",)]
    assert sr.load_map(opened.map.to_dict()) == pickle.loads(pickle.dumps(opened.map)) == opened.map


def test_a_deck_is_found_in_any_case_and_missed_aloud(shores):
    deck = sr.load_map(shores).deck
    renamed = shores.with_suffix(".cards").rename(shores.with_name("Shores.CARDS"))
    assert sr.load_map(shores).deck == deck
    renamed.unlink()
    assert sr.load_map(shores).deck is None
    assert [oddity.places for oddity in open_map(shores).oddities] == [("shores.cards",)]


def on_shores(held):
    return dict(zip(["Port", "Dune", "Cape", "Reef"], map(holding, held.split()), strict=True))


def with_missions(shores, *lines):
    cards = CARDS.partition("[missions]")[0].replace("Infantry 9", "wildcard\n" * 65)
    shores.with_suffix(".cards").write_text("\n".join([cards, "[missions]", *lines]))
    return open_map(shores)


@pytest.mark.parametrize(
    ("asked", "names", "held", "wins"),
    [
        ("* * *", ["any"] * 3, "r9 r1 r9 b1", True),
        ("* * *", ["any"] * 3, "b1 r1 r9 b1", False),
        ("1 * *", ["West", "any", "any"], "r9 r1 r9 b1", True),
        ("1 * *", ["West", "any", "any"], "r9 b1 r9 b1", False),
        ("2 0 *", ["East", "any", "any"], "b1 r1 r9 b1", False),  # a third * asks for three
        ("* 3 0", ["North"], "b1 b1 r9 b1", True),
        ("* * 0", ["any"] * 2, "r1 b1 r9 b1", True),
        ("* * 0", ["any"] * 2, "b1 b1 r9 b1", False),
        ("* 0 0", ["any"], "b1 b1 r9 b1", True),
    ],
)
def test_a_mission_may_leave_any_of_its_continents_open(shores, asked, names, held, wins):
    opened = with_missions(shores, *[f"0 0 0 {asked} Take them."] * 3)
    assert (opened.oddities, opened.map.deck.wilds) == ((), 66)
    assert sr.load_map(opened.map.to_dict()) == opened.map
    data = sr.Position.new(2, opened.map, "missions", 1).to_dict()
    assert data["missions"]["red"] == {"continents": names}
    turn = {"territories": on_shores(held), "phase": "attack", "to_place": None}
    position = sr.Position.from_dict(data | turn)
    assert (conquer(position, "Cape", "Reef").winner == "red") == wins
    assert f"continents([{', '.join(map(atom, names))}])" in to_prolog(position)
    if wins:
        advised = sr.best_move(position, nodes=300).move
        assert conquer(position, advised["from"], advised["to"]).winner == "red"


def test_a_lost_target_leaves_the_land_and_the_armies_that_its_card_names(shores):
    opened = with_missions(shores, "1 3 2 0 0 0 Or three with 2 armies.", "2 3 2 0 0 0 Likewise.")
    assert opened.map.to_dict()["deck"].items() >= {("destroy", 3), ("destroy_armies", 2)}
    assert sr.load_map(opened.map.to_dict()) == opened.map
    own = {"red": {"destroy": "red"}}
    data = {"map": opened.map, "rules": "missions", "players": ["red", "blue"], "missions": own}
    data["phase"] = "attack"
    position = sr.Position.from_dict(data | {"territories": on_shores("b1 r2 r9 b1")})
    assert scene(position)["missions"] == {"red": {"territories": 3, "armies": 2}}
    taken = conquer(position, "Cape", "Reef")
    assert taken.winner is None
    assert taken.apply({"type": "occupy", "armies": 8}).winner is None
    assert taken.apply({"type": "occupy", "armies": 7}).winner == "red"
    unequal = with_missions(shores, "1 3 2 0 0 0 Or three.", "2 4 1 0 0 0 Or four.")
    assert len(unequal.oddities) == 1


def test_a_game_draws_and_deals_from_the_maps_deck(shores):
    deals = [sr.Position.new(2, shores, "missions", seed) for seed in range(30)]
    missions = {repr(mission) for deal in deals for mission in deal.missions.values()}
    assert len(missions) == 5
    assert repr({"continents": ["West", "any"]}) in missions
    turn = {"phase": "fortify", "conquered": True, "missions": {}}
    position, rng = sr.Position.from_dict(deals[0].to_dict() | turn), np.random.default_rng(1)
    drawn = {position.play({"type": "end_turn"}, rng)[1]["card"] for _ in range(100)}
    assert drawn == {"artillery:Port", "artillery:Dune", "cavalry:Cape", "artillery:Reef", "wild"}


def test_a_fault_in_the_cards_names_their_file_and_line(shores):
    shores.with_suffix(".cards").write_text(CARDS.replace("Cavalry", "Tank"))
    with pytest.raises(sr.InputError, match=r"'shores\.cards': line 5: unknown card 'Tank'"):
        sr.load_map(shores)


@needs_data
def test_the_real_samples_open(tmp_path):
    assert list(map(len, sr.load_map(DATA / "formats/lux-sdk-sample.luxb").outlines)) == [1] * 16
    (tmp_path / "risk.map").write_bytes((DATA / "maps/domination-risk.map").read_bytes())
    (tmp_path / "risk.cards").write_bytes((DATA / "formats/domination-risk.cards").read_bytes())
    deck = sr.load_map(tmp_path / "risk.map").to_dict()["deck"]
    assert (len(deck["cards"]), deck["wilds"], deck["destroy"]) == (42, 2, 24)
    assert ["Europe", "Oceania", "any"] in deck["continents"]
    assert sr.load_map(DATA / "formats/ameroki.map").deck.wilds == 66
    europe = open_map(DATA / "formats/RiskEurope.map")
    assert (len(europe.map.deck.missions.continents), europe.oddities) == (10, ())
