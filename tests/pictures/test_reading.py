"""Whole screenshots, through `sr.scan` and the commands."""

import io
import json
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image, ImageDraw

import searchrisk as sr
from searchrisk.cli import main
from tests.pictures import screens, tokens
from tests.pictures.tokens import Style
from tests.shared import DATA, needs_data

CLASSIC = sr.load_map("classic")
PLAIN = Style(None, 12, size=2.2)
SHARED = DATA / "screenshots"


def painted(style=PLAIN, board=CLASSIC, seed=1, players=4, width=1100, view=None, **marks):
    holdings = screens.deal(random.Random(seed), board, players, **marks)
    return screens.paint_screen(seed, board, style, holdings, width, **view or {})


def misread(reading, truth):
    return [name for name, (right, _) in screens.grade(reading, truth).items() if not right]


def run(*words):
    return CliRunner().invoke(main, list(map(str, words)))


@pytest.fixture(scope="module")
def screen():
    return painted()


@pytest.fixture
def file(screen, tmp_path):
    (tmp_path / "board.png").write_bytes(screen.encoded())
    return tmp_path / "board.png"


def test_99_in_100_territories_are_read_in_many_styles():
    wrong = []
    for style, quality in [
        (PLAIN, 60),
        (replace(PLAIN, shape="pentagon", rim=0.1, shadow=0.1), None),
        (replace(PLAIN, outline=0.12, depth=0.25, aspect=1.3, size=1.7), 80),
        (replace(PLAIN, shape="box", coloured="ink", light=False), None),
        (replace(PLAIN, shape="hexagon", coloured="rim", rim=0.25, size=1.9), 85),
        (replace(PLAIN, shape="bare", outline=0.1), 85),
    ]:
        screen = painted(style, view={"tilt": 0.15, "redrawn": 0.08}, blizzards=2)
        reading = sr.scan(screen.encoded(quality))
        wrong += misread(reading, screen.markers)
        assert (False, True) not in screens.grade(reading, screen.markers).values()
        assert len(reading.markers) == 42
    assert len(wrong) <= 0.01 * 6 * 42


def test_large_markers_in_a_large_picture_are_read(screen):
    large = screens.Screen(tokens.degrade(screen.pixels, None, 3.5), screen.markers)
    assert misread(sr.scan(large.encoded(90)), screen.markers) == []


def test_without_its_map_a_board_gives_its_markers_and_none_of_the_panel():
    board = screens.scattered_map(random.Random(3), 35)
    for seed in range(3):
        screen = painted(board=board, seed=seed)
        reading = sr.scan(screen.encoded())
        assert reading.map is None
        assert {marker.territory for marker in reading.markers} == {None}
        armies = sorted(armies for *_, armies in screen.markers.values())
        assert sorted(marker.armies for marker in reading.markers) == armies
    assert misread(sr.scan(screen.encoded(), board), screen.markers) == []
    with pytest.raises(sr.InputError, match="35 markers do not fit the map"):
        reading.position()


def test_fog_and_blizzards_reach_the_position():
    whole = sr.Position.new(["red", "blue", "green"], rules={"fog": True}, seed=2).to_dict()
    for name in CLASSIC.territories[:9]:
        whole["territories"][name]["owner"] = "red"
    for name in CLASSIC.territories[9:]:
        whole["territories"][name]["owner"] = "blue" if len(name) % 2 else "green"
    del whole["territories"]["Congo"]
    whole |= {"blizzards": ["Congo"], "to_move": "red", "to_place": None}
    view = sr.Position.from_dict(whole).seen_by("red")
    colours = {"red": (220, 30, 30), "blue": (30, 60, 220), "green": (40, 170, 60)}
    holdings = dict.fromkeys(view.hidden, ("hidden", None)) | {"Congo": ("blizzard", None)}
    holdings |= {
        t: (colours[held["owner"]], held["armies"]) for t, held in view.territories.items()
    }
    picture = screens.paint_screen(1, CLASSIC, PLAIN, holdings, 1100).encoded()
    position = sr.scan(picture).position(players=list(colours))
    assert (position.territories, position.hidden) == (view.territories, view.hidden)
    assert position.to_dict()["blizzards"] == ["Congo"]


def test_the_commands_read_a_picture(screen, file):
    markers = json.loads(run("scan", file, "--json").stdout)["markers"]
    for marker in markers:
        x, y, _, armies = screen.markers[marker["territory"]]
        assert (marker["armies"], marker["sure"]) == (armies, True)
        assert abs(marker["x"] - x) <= 3 >= abs(marker["y"] - y)
    assert len(markers) == 42
    assert "Kamchatka" in run("scan", file).stdout
    mover = markers[0]["owner"]
    assert f"Best move for {mover}" in run("move", file, "--to-move", mover, "--nodes", 50).stdout
    sheet = sr.Position.from_text(run("scan", file, "--sheet").stdout)
    assert sheet == sr.scan(file).position()


def test_a_doubtful_picture_gets_no_advice_but_makes_a_sheet(screen, file):
    picture = Image.fromarray(screen.pixels)
    x, y, *_ = screen.markers["Peru"]
    ImageDraw.Draw(picture).rectangle([x - 20, y - 20, x + 20, y + 20], "white")
    picture.save(file)
    refusal = run("move", file)
    assert refusal.exit_code == 2
    assert "\n  Peru: " in refusal.stderr
    written = run("scan", file, "--sheet")
    assert (
        f"Brazil,{sr.scan(screen.encoded()).position().territories['Brazil']['owner']},"
        in written.stdout
    )
    assert "\n  Peru: " in written.stderr


def test_a_smudged_number_is_right_or_unsure(screen):
    pixels = screen.pixels.copy()
    for x, y, *_ in list(screen.markers.values())[::4]:
        spot = np.s_[int(y) - 8 : int(y) + 8, int(x) - 10 : int(x) + 10]
        pixels[spot] = np.array(Image.fromarray(pixels[spot]).reduce(4).resize((20, 16)))
    graded = screens.grade(sr.scan(screens.Screen(pixels, {}).encoded()), screen.markers)
    assert (False, True) not in graded.values()
    assert (False, False) in graded.values()


def saved(picture, format, **options):
    data = io.BytesIO()
    picture.save(data, format, **options)
    return data.getvalue()


@pytest.mark.parametrize(
    ("mode", "format"), [("RGBA", "PNG"), ("CMYK", "JPEG"), ("RGB", "WEBP"), ("RGB", "BMP")]
)
def test_other_formats_read_alike(screen, mode, format):
    data = saved(Image.fromarray(screen.pixels).convert(mode), format)
    assert misread(sr.scan(data), screen.markers) == []


def test_a_picture_that_a_phone_stored_on_its_side_reads_alike(screen):
    exif = Image.Exif()
    exif[0x0112] = 6
    data = saved(Image.fromarray(screen.pixels).rotate(90, expand=True), "JPEG", exif=exif)
    assert misread(sr.scan(data), screen.markers) == []


def table_of_numbers():
    picture = Image.new("RGB", (700, 400), "white")
    for n in range(60):
        place = 30 + n % 10 * 65, 30 + n // 10 * 60
        ImageDraw.Draw(picture).text(place, str(n * 7 % 40), "black", tokens.face(None, 18))
    return saved(picture, "PNG")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda _: b"", "not a picture"),
        (lambda _: b"territory,owner,armies", "not a picture"),
        (lambda screen: screen.encoded()[:50_000], "damaged"),
        (lambda screen: screen.encoded(80)[:30_000], "damaged"),
        (lambda _: saved(Image.new("1", (7000, 7000)), "PNG"), "more than 36,000,000 pixels"),
        (lambda _: saved(Image.new("1", (14000, 14000)), "PNG"), "more than 36,000,000 pixels"),
        (lambda _: saved(Image.new("RGB", (1, 1)), "PNG"), "shows no board"),
        (lambda _: saved(Image.new("RGB", (9000, 20)), "PNG"), "shows no board"),
        (lambda _: saved(Image.effect_noise((600, 400), 80), "PNG"), "shows no board"),
        (lambda _: table_of_numbers(), "shows no board"),
    ],
)
def test_a_bad_picture_is_refused(screen, make, message):
    with pytest.raises(sr.InputError, match=message):
        sr.scan(make(screen))


def test_a_map_needs_coordinates(file):
    with pytest.raises(sr.InputError, match="no coordinates"):
        sr.scan(file, CLASSIC.to_dict() | {"coordinates": None})


@needs_data
@pytest.mark.parametrize(
    ("name", "game_map"),
    [
        ("luca-4", None),
        ("risk-6", None),
        ("roman_empire-4", "roman_empire.map"),
        ("tube-5", "tube.map"),
        ("uk-3", "uk.map"),
    ],
)
def test_pictures_from_domination(name, game_map):
    reading = sr.scan(SHARED / f"{name}.jpg", game_map and SHARED / game_map)
    truth = json.loads((SHARED / f"{name}.json").read_text())
    read = {
        each.territory: {"owner": each.owner, "armies": each.armies} for each in reading.markers
    }
    assert read == {reading.map.territory_names.match(t): held for t, held in truth.items()}


def totals(reading):
    counts, armies = Counter(marker.owner for marker in reading.markers), Counter()
    for marker in reading.markers:
        armies[marker.owner] += marker.armies or 0
    return {owner: (counts[owner], armies[owner]) for owner in counts}


@needs_data
def test_pictures_from_global_domination():
    whole = totals(sr.scan(SHARED / "rgd-whole.jpg"))
    assert whole == {"magenta": (27, 42), "white": (24, 34), "blue": (24, 34), "blizzard": (8, 0)}
    cropped = sr.scan(SHARED / "rgd-cropped.jpg")
    assert cropped.map is None
    # The panel gives the first two. The others are model-labelled, from what is in sight.
    seen = {"blue": (3, 3), "black": (14, 73), "white": (14, 66), "green": (6, 16)}
    assert totals(cropped) == seen | {"blizzard": (1, 0)}
