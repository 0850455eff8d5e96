"""Paints whole screenshots of games, as some program might, with the truth about each."""

import random
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw

import searchrisk as sr
from tests.pictures import scenery, tokens

PALETTES = [
    "ff0000 0000ff 00ff00 ffff00 ff00ff 00ffff",
    "d93434 2f6fd6 3aa648 f2d53c 2b2b2b f08a24 f2f2f2 8e44c4",
    "c0392b 3498db 27ae60 f1c40f 9b59b6 ecf0f1",
    "a51c1c 1c2f91 1d6b2a d9b310 111111 f59ac1 8a8a8a",
]


class Screen(NamedTuple):
    pixels: np.ndarray
    markers: dict  # by territory: x, y, owner (a colour, 'blizzard' or 'hidden') and armies

    def encoded(self, quality=None):
        options = [cv2.IMWRITE_JPEG_QUALITY, quality] if quality else []
        _, data = cv2.imencode(".jpg" if quality else ".png", self.pixels[..., ::-1], options)
        return data.tobytes()


def scattered_map(rng, count=None):
    """A map of no real place, with some 30 to 80 territories in four bands."""
    count, points = count or rng.randint(30, 80), []
    while len(points) < count:
        point = complex(rng.uniform(0, 1600), rng.uniform(0, 900))
        if all(abs(point - other) > 800 / count**0.5 for other in points):
            points.append(point)
    places = {f"{scenery.random_word(rng)} {n}": each for n, each in enumerate(points)}
    names = sorted(places, key=lambda name: places[name].real)
    bands = np.array_split(names, 4)
    return sr.load_map(
        {
            "continents": {
                f"Band {n}": {"bonus": 3, "territories": band.tolist()}
                for n, band in enumerate(bands)
            },
            "borders": {name: names[max(0, n - 2) : n + 3] for n, name in enumerate(names)},
            "coordinates": {name: [each.real, each.imag] for name, each in places.items()},
        }
    )


def deal(rng, board, players, blizzards=0, hidden=0):
    """By territory, an owner and armies."""
    palette = rng.choice([each for each in PALETTES if len(each.split()) >= players]).split()
    colours = [tuple(bytes.fromhex(code)) for code in rng.sample(palette, players)]
    names = rng.sample(board.territories, len(board.territories))
    marks = [("blizzard", None)] * blizzards + [("hidden", None)] * hidden
    for n in range(len(names) - len(marks)):
        most = rng.choices([1, 4, 12, 60, 250], [4, 5, 3, 2, 0.4])[0]
        marks.append((colours[n] if n < players else rng.choice(colours), rng.randint(1, most)))
    return dict(zip(names, marks, strict=True))


def redraw(rng, points, amount):
    """The points as another artist might place them: stretched by regions, and each a little."""
    gap = np.median(np.sort(abs(points[:, None] - points))[:, 1])
    shake = lambda: complex(rng.gauss(0, gap), rng.gauss(0, gap))  # noqa: E731
    for _ in range(6):
        points = (
            points
            + np.exp(-((abs(points - rng.choice(points)) / gap / 3) ** 2)) * shake() * amount * 3
        )
    return points + np.array([shake() for _ in points]) * amount


def lay_out(rng, board, box, tilt=0.0, turn=0.0, redrawn=0.0):
    points = redraw(rng, np.array([complex(*each) for each in board.coordinates]), redrawn)
    points = (points - points.mean()) / abs(points - points.mean()).max() * np.exp(1j * turn)
    points = points / (1 - tilt * points.imag)
    left, top, right, bottom = box
    across, down = (right - left) / np.ptp(points.real), (bottom - top) / np.ptp(points.imag)
    across, down = min(across, 1.3 * down), min(down, 1.3 * across)
    x, y = (points.real - points.real.min()) * across, (points.imag - points.imag.min()) * down
    return np.column_stack([left + x, top + y]).round()


def paint_panel(picture, rng, style, colours, left):
    """The players' standings, with numbers of the markers' own size, and perhaps look."""
    draw = ImageDraw.Draw(picture)
    dark, badges = rng.random() < 0.5, rng.random() < 0.5
    draw.rectangle([left, 0, *picture.size], (30, 32, 38) if dark else (235, 235, 230))
    font = tokens.face(style.font, round(style.height / tokens.digit_height(style.font)))
    ink = tokens.WHITE if dark else tokens.BLACK
    draw.text((left + 15, 20), f"Round {rng.randint(1, 30)}", ink, font)
    for row, colour in enumerate(colours):
        y = 90 + row * round(4.5 * style.height)
        if badges:
            tokens.paint_token(picture, style, left + 45, y, str(rng.randint(1, 40)), colour, rng)
        else:
            draw.circle((left + 40, y), style.height, colour)
        draw.text((left + 95, y), scenery.random_word(rng)[:5], ink, font, "lm")
        draw.text((picture.width - 12, y), str(rng.randint(3, 120)), ink, font, "rm")


def paint_screen(seed, board, style, holdings=None, width=1400, panel=True, **view):
    """`view` is the tilt, turn and redrawing of `lay_out`."""
    rng = random.Random(seed)
    holdings = holdings or deal(rng, board, rng.randint(2, 6))
    size, edge = (width, width * 9 // 16), width - 240 * panel
    margin = width * rng.uniform(0.04, 0.08)
    points = lay_out(rng, board, (margin, margin, edge - margin, size[1] - margin), **view)
    nearest = np.sort(np.linalg.norm(points[:, None] - points, axis=2))[:, 1]
    # No program lets its markers cover one another's numbers.
    style = replace(style, height=min(style.height, max(8, nearest.min() / 2.8)))
    marks = [holdings[name] for name in board.territories]
    colours = [{"blizzard": (215, 220, 235), "hidden": (110,) * 3}.get(o, o) for o, _ in marks]
    # Nor does it write white on white.
    ground = 185 if style.shape == "bare" else 245 if style.light else 25
    faint = any(abs(tokens.brightness(each) - ground) < 50 for each in colours)
    if style.coloured == "ink" and faint:
        style = replace(style, outline=style.outline or 0.1)
    if style.shape == "bare" and style.coloured == "plate":
        lands = colours
    elif style.shape == "bare":
        lands = [(190, 185, 165)] * len(colours)
    elif rng.random() < 0.5:
        tint = rng.choice([tokens.WHITE, tokens.BLACK]), rng.uniform(0.2, 0.5)
        lands = [tokens.blend(colour, *tint) for colour in colours]
    else:
        tints = [(each.territories, tokens.random_colour(rng)) for each in board.continents]
        lands = [tint for members, tint in tints for _ in members]
    picture = Image.fromarray(
        scenery.paint_land(rng, size, points, lands, np.median(nearest) * 0.9)
    )
    scenery.paint_clutter(picture, rng, [style.font], 8 if style.shape == "bare" else 25)
    if rng.random() < 0.7:
        draw, font = ImageDraw.Draw(picture), tokens.face(style.font, round(style.height * 1.1))
        for name, (x, y) in zip(board.territories, points, strict=True):
            draw.text(
                (x, y + style.height * 1.8), name.strip("0123456789 "), tokens.BLACK, font, "mm"
            )
    if panel:
        players = list(dict.fromkeys(owner for owner, armies in marks if armies))
        paint_panel(picture, rng, style, players, edge)
    markers = {}
    for name, (x, y), (owner, armies), colour in zip(
        board.territories, points, marks, colours, strict=True
    ):
        text = {"blizzard": tokens.SNOWFLAKE, "hidden": "?"}.get(owner, str(armies))
        tokens.paint_token(picture, style, x, y, text, colour, rng)
        markers[name] = x, y, owner, armies
    return Screen(np.array(picture), markers)


def grade(reading, truth):
    """By territory, whether it was read rightly and whether surely.

    `truth` has each territory's owner and armies. A player's name is the one read most for them.
    """
    read = {marker.territory: marker for marker in reading.markers}
    pairs = [(truth[name][-2], read[name].owner) for name in truth if name in read]
    names = {"blizzard": "blizzard", "hidden": "hidden"}
    for owner, name in sorted(set(pairs), key=lambda pair: (-pairs.count(pair), pair[1])):
        if name not in names.values():
            names.setdefault(owner, name)
    return {
        name: (
            name in read and (read[name].owner, read[name].armies) == (names.get(owner), armies),
            name in read and read[name].sure,
        )
        for name, (*_, owner, armies) in truth.items()
    }
