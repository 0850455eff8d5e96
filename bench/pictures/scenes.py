"""Training pictures, in which every marker has a style of its own."""

import random
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from searchrisk.pictures import patches
from tests.pictures import scenery, tokens

SIDE = 384


class Truth(NamedTuple):
    x: float
    y: float
    height: float
    kind: int
    digits: str
    shape: int
    size: float  # the plate's height over the digits'
    outlined: bool
    colours: np.ndarray  # of each of `patches.PARTS`; NaN where the marker has none


def random_text(rng: random.Random) -> tuple[str, str]:
    kind = rng.choices(patches.KINDS, [7, 80, 5, 3, 5])[0]
    if kind == "nothing":
        return kind, rng.choice("  ACEFHKMNPRVWXaekmx+#")
    if kind in ("blizzard", "fog"):
        return kind, tokens.SNOWFLAKE if kind == "blizzard" else "?"
    length = rng.choices([1, 2, 3, 4], [45, 38, 14, 3])[0]
    first = rng.choice("01112233456789" if length == 1 else "111223456789")
    return kind, first + "".join(rng.choices("01123456789", k=length - 1))


def scatter(rng: random.Random, height: float) -> list[tuple[int, int, float]]:
    spots: list[tuple[int, int, float]] = []
    for _ in range(min(110, round(1.3 * (SIDE / height / 4) ** 2))):
        x, y = rng.randrange(8, SIDE - 8), rng.randrange(8, SIDE - 8)
        if all(np.hypot((x - u) / 1.35, y - v) > 2.7 * height for u, v, _ in spots):
            spots.append((x, y, height * rng.uniform(0.88, 1.12)))
    return spots


def cover(picture: Image.Image, rng: random.Random, x: int, y: int, height: float) -> None:
    """Hide a good part of the number, as a panel or a button would."""
    way = rng.choice([1, -1, 1j, -1j]) * np.exp(1j * rng.gauss(0, 0.25)) * height
    near = rng.uniform(-0.2, 0.1)
    corners = [complex(x, y) + way * complex(u, v) for u, v in
               [(near, -1.5), (1.7, -1.5), (1.7, 1.5), (near, 1.5)]]  # fmt: skip
    outline = [(corner.real, corner.imag) for corner in corners]
    ImageDraw.Draw(picture).polygon(outline, tokens.random_colour(rng), tokens.random_colour(rng))


def paint_scene(seed: int, families: list[list[str]]) -> tuple[np.ndarray, list[Truth]]:
    rng = random.Random(seed)
    fonts = [rng.choice(rng.choice(families)) for _ in range(4)]
    spots = scatter(rng, 7.5 * 3.1 ** rng.random())
    owners = [tokens.random_colour(rng) for _ in spots]
    lands = [
        tokens.blend(owner, rng.choice([tokens.WHITE, tokens.BLACK]), rng.uniform(0.05, 0.5))
        if rng.random() < 0.55
        else tokens.random_colour(rng)
        for owner in owners
    ]
    centres = [(x + rng.gauss(0, h / 2), y + rng.gauss(0, h / 2)) for x, y, h in spots]
    reach = spots[0][2] * rng.uniform(2, 5)
    picture = Image.fromarray(scenery.paint_land(rng, (SIDE, SIDE), centres, lands, reach))
    scenery.paint_clutter(picture, rng, fonts, rng.randrange(10, 60))
    truths = []
    for (x, y, height), owner in zip(spots, owners, strict=True):
        style = tokens.random_style(rng, rng.choice(fonts), height)
        kind, text = random_text(rng)
        bare = style.shape == "bare" or kind == "blizzard"
        if rng.random() < 0.4:
            below = rng.choice([-1, 1]) * height * rng.uniform(1.3 if bare else 0.6, 2)
            size = round(height * rng.uniform(0.8, 1.4))
            scenery.write_name(picture, rng, fonts[0], size, x + rng.gauss(0, height), y + below)
        plate, ink, rim, _ = tokens.colours_of(style, owner)
        if bare:
            around = np.array(picture.crop((x - 7, y - 7, x + 7, y + 7))).reshape(-1, 3)
            plate = tuple(np.median(around, axis=0).astype(int).tolist())
            if style.coloured == "plate":
                owner = plate
                ink = tokens.colours_of(style, owner)[1]
        if not style.outline and abs(tokens.brightness(plate) - tokens.brightness(ink)) < 45:
            continue
        height = tokens.paint_token(picture, style, x, y, text, owner, rng)
        if kind == "covered":
            cover(picture, rng, x, y, height)
        colours = np.array([plate, ink, rim if style.rim > 0.1 and not bare else plate], float)
        if kind not in ("number", "fog"):
            colours[:] = np.nan
        shape = patches.SHAPES.index("bare" if bare else tokens.SHAPES[style.shape][0])
        size = 1 if bare else style.size + 2 * style.rim
        digits = text if kind == "number" else ""
        kind_number, outlined = patches.KINDS.index(kind), style.outline > 0
        truths.append(Truth(x, y, height, kind_number, digits, shape, size, outlined, colours))
    pixels = np.array(picture)
    if rng.random() < 0.25:
        pixels = np.array(picture.resize((300, 300)).resize((SIDE, SIDE)))
    return tokens.degrade(pixels, rng.choice([None, 92, 85, 75, 60, 45])), truths
