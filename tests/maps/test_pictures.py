"""Outlines, fog, portals and teams in SVG."""

import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk.cli import main
from tests.boards import conquer, random_walk, row

ISLES = Path(__file__).parent / "isles.luxb"
SIDES = {"teams": [["red", "green"]], "truces": [["red", "blue"]], "portals": ["A", "F"]}


def count(svg, kind):
    return len(ET.fromstring(svg).findall(f".//*[@class='{kind}']"))


def words(svg):
    return " ".join(" ".join(ET.fromstring(svg).itertext()).split())


def foggy(armies="r3 b2 b7 y9 y1 y4 g5", **rules):
    return row(armies, rules={"fog": True, **rules}, **SIDES)


def test_a_view_shows_its_fog_portals_and_teams_and_no_guess():
    svg = foggy().seen_by("red").to_svg()
    assert [count(svg, kind) for kind in ("fog", "portal", "team")] == [3, 2, 4]
    for text in ("C: hidden", "blue 1+ territories, 2+ armies", "red cannot see", "red and blue."):
        assert text in words(svg)
    assert svg == foggy("r3 b2 y1 b1 b30 y4 g5").seen_by("red").to_svg()
    assert "blue 2 territories, 9 armies" in words(foggy(show_totals=True).seen_by("red").to_svg())


def test_a_whole_board_is_veiled_where_the_mover_cannot_see():
    svg = foggy().to_svg()
    assert (count(svg, "fog"), "C: blue, 7" in words(svg)) == (3, True)
    assert count(row("r3 b2 b7").to_svg(), "fog") == 0


def test_a_player_whom_the_fog_hides_is_not_out():
    assert "green 0+ territories" in words(
        row("r3 b2 g1", rules={"fog": True}).seen_by("red").to_svg()
    )


def test_a_teams_win_is_told_as_such():
    won = conquer(row("r9 b1 g1", teams=SIDES["teams"], phase="attack"), "A", "B")
    assert "red and green have won as a team" in words(won.to_svg())


@pytest.mark.parametrize("seed", range(6))
def test_any_players_view_draws(seed):
    for position, _ in list(random_walk(seed, 120, with_settings=True))[::29]:
        view = position.seen_by(position.players[0])
        assert words(view.to_svg()).count(": hidden") == len(view.hidden)


def test_the_map_command_draws_a_map_or_a_position(tmp_path):
    def draw(*arguments):
        return CliRunner().invoke(main, ["map", *map(str, arguments), "--svg", str(picture)])

    picture, saved = tmp_path / "picture.svg", tmp_path / "position.json"
    assert draw(ISLES).exit_code == 0
    assert count(picture.read_text(encoding="utf-8"), "outline") == 4
    (position := sr.Position.new(2, ISLES, {"portals": 2}, seed=1)).save(saved)
    assert draw(saved, "--position").exit_code == 2
    assert "4 territories" in draw(saved, "--position", "--overwrite").output
    assert picture.read_text(encoding="utf-8") == position.to_svg()
