import xml.etree.ElementTree as ET

import pytest

import searchrisk as sr
from searchrisk.battles.histogram import histogram
from searchrisk.drawing import player_styles, position_svg
from searchrisk.drawing.palette import COLOURS
from searchrisk.maps.synthetic import random_map
from tests.boards import attack, random_walk, row
from tests.shared import DATA

REAL_MAPS = sorted((DATA / "maps").glob("*.map"))


def texts(svg, tag="text"):
    return [element.text for element in ET.fromstring(svg).iterfind(f".//{{*}}{tag}")]


def assert_shows_every_holding(svg, position):
    held = position.territories.items()
    expected = {f"{name}: {each['owner']}, {each['armies']:,}" for name, each in held}
    assert expected <= set(texts(svg, "title"))


@pytest.mark.parametrize("seed", range(8))
def test_any_position_draws_with_its_move(seed):
    for position, move in list(random_walk(seed, 120))[::11]:
        assert_shows_every_holding(position.to_svg(move), position)


@pytest.mark.parametrize("file", REAL_MAPS, ids=lambda file: file.stem)
def test_real_maps_draw(file):
    position = sr.Position.new(2, file, seed=1)
    assert_shows_every_holding(position._repr_svg_(), position)


def test_names_stay_text():
    names = ["<g>&amp;", "]]></svg>"]
    board = {
        "continents": {"<a>": {"bonus": 1, "territories": names}},
        "borders": {names[0]: [names[1]], names[1]: []},
    }
    svg = sr.Position.new(['"><script>', "a\x00b"], board, seed=1).to_svg()
    assert {*names, '"><script>', "a\\x00b"} <= set(texts(svg))


def test_a_move_shows_its_armies_and_must_be_legal():
    position = row("r9 r1 b1", phase="fortify")
    assert "7" in texts(position.to_svg({"type": "fortify", "from": "A", "to": "B", "armies": 7}))
    with pytest.raises(sr.IllegalMoveError):
        position.to_svg(attack("A", "C"))


def test_a_close_up_keeps_the_move_and_leaves_out_most_of_a_large_map():
    position = sr.Position.new(4, random_map(200, 1), seed=1)
    move = position.legal_moves()[0]
    shown = texts(position_svg(position, move, close_up=True), "title")
    assert any(title.startswith(move["territory"] + ":") for title in shown)
    assert len(shown) < 150


def test_players_differ_in_colour_and_shape_and_keep_the_colour_of_their_name():
    styles = player_styles(["Ann", "RED", "red", "blue", "e", "f", "g", "h"])
    assert len({style.fill for style in styles.values()}) == 8
    assert len({style.shape for style in styles.values()}) == 8
    assert (styles["RED"].fill, styles["blue"].fill) == (COLOURS["red"].fill, COLOURS["blue"].fill)


@pytest.mark.parametrize("battle", [(10, 10), (1, 500), (2000, [900, 900])])
def test_odds_draw_bars_as_long_as_their_chances(battle):
    odds = sr.odds(*battle)
    _, *bars = ET.fromstring(odds._repr_svg_()).iterfind(".//{*}rect")
    widths = [float(bar.get("width")) for bar in bars]
    chances = [bar.chance for bar in histogram(odds.endings)]
    assert [width / sum(widths) for width in widths] == pytest.approx(chances, abs=2e-3)
