"""Paints markers in random styles, for training the reader and for testing it."""

import colorsys
import functools
import math
import random
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

WHITE, BLACK = (255, 255, 255), (0, 0, 0)
SNOWFLAKE = "*"


def polygon(sides, turn=0.0, reach=1.0, dent=1.0):
    angles = [turn + math.tau * corner / sides for corner in range(sides)]
    radii = [reach * (dent if corner % 2 else 1) for corner in range(sides)]
    return [(r * math.sin(a), -r * math.cos(a)) for r, a in zip(radii, angles, strict=True)]


def squircle(power):
    return [
        tuple(math.copysign(abs(value) ** (2 / power), value) for value in point)
        for point in polygon(32)
    ]


# Each shape's family, as the reader knows it, and its corners.
SHAPES = {
    "bare": ("bare", []),
    "disc": ("round", polygon(32)),
    "box": ("square", [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)]),
    "tile": ("square", squircle(5)),
    "diamond": ("pointed", polygon(4, reach=1.3)),
    "card": ("pointed", [(-1.25, 0.15), (0.1, -1.3), (1.25, -0.15), (-0.1, 1.3)]),
    "pentagon": ("pointed", polygon(5, reach=1.15)),
    "hexagon": ("pointed", polygon(6, math.pi / 6, 1.1)),
    "star": ("pointed", polygon(12, reach=1.3, dent=0.72)),
}
UNSEEN_SHAPES = {
    "shield": ("pointed", [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.5), (0, 1.2), (-0.9, 0.5)]),
    "octagon": ("round", polygon(8, math.pi / 8, 1.05)),
    "pin": ("round", [*polygon(16)[:7], (0, 1.6), *polygon(16)[10:]]),
    "banner": ("square", [(-0.9, -0.85), (1.3, -0.85), (0.95, 0), (1.3, 0.85), (-0.9, 0.85)]),
}


@dataclass(frozen=True)
class Style:
    """Lengths other than `height`, the digits' height in pixels, are shares of that height."""

    font: str | None  # None is Pillow's own
    height: float
    shape: str = "disc"
    coloured: str = "plate"  # what has the owner's colour: the plate, the ink or the rim
    size: float = 2.0
    aspect: float = 1.0
    grows: bool = False
    rim: float = 0.0
    outline: float = 0.0
    depth: float = 0.0
    shadow: float = 0.0
    gloss: float = 0.0
    opacity: float = 1.0
    squeeze: float = 1.0
    lean: float = 0.0
    shift: tuple[float, float] = (0.0, 0.0)
    smoothing: int = 2
    light: bool = True  # whether the parts without the owner's colour are light
    bold: float = 0.0


def random_style(rng, font, height, shapes=None):
    shape = rng.choice(shapes or [*SHAPES, *["disc"] * 7, "bare", "bare", "box", "tile"])
    coloured = rng.choices(["plate", "ink", "rim"], [7, 2, shape != "bare"])[0]
    sometimes = lambda chance, low, high: rng.uniform(low, high) * (rng.random() < chance)  # noqa: E731
    return Style(
        font,
        height,
        shape,
        coloured,
        size=rng.uniform(1.45, 2.6),
        aspect=1 + sometimes(0.4, 0, 0.45),
        grows=rng.random() < 0.6,
        rim=rng.uniform(0.15, 0.3) if coloured == "rim" else sometimes(0.5, 0.04, 0.2),
        outline=sometimes(0.7 if shape == "bare" else 0.4, 0.06, 0.15),
        depth=sometimes(0.25, 0.1, 0.35),
        shadow=sometimes(0.3, 0.05, 0.2),
        gloss=sometimes(0.35, 0.05, 0.25),
        opacity=1 - sometimes(0.1, 0, 0.2),
        squeeze=rng.uniform(0.82, 1.12),
        lean=sometimes(0.2, -7, 7),
        shift=(rng.gauss(0, 0.07), rng.gauss(0, 0.07)),
        smoothing=rng.choice([1, 2, 2]) if height < 18 else rng.choice([1, 1, 2]),
        light=rng.random() < 0.6,
        bold=sometimes(0.15, 0.02, 0.05),
    )


def random_colour(rng):
    if rng.random() < 0.22:
        return (rng.choice([0, 30, 55, 130, 200, 225, 255]),) * 3
    if rng.random() < 0.2:
        return tuple(rng.choice([0, 255]) for _ in range(3))
    colour = colorsys.hsv_to_rgb(rng.random(), rng.uniform(0.3, 1), rng.uniform(0.4, 1))
    return tuple(round(255 * part) for part in colour)


def blend(one, other, share):
    return tuple(round(a + (b - a) * share) for a, b in zip(one, other, strict=True))


def brightness(colour):
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]


@functools.lru_cache(512)
def face(font, size):
    if font is None:
        return ImageFont.load_default(size)
    return ImageFont.truetype(font, size, layout_engine=ImageFont.Layout.BASIC)


@functools.cache
def digit_height(font):
    _, top, _, bottom = face(font, 100).getbbox("8")
    return (bottom - top) / 100


def colours_of(style, owner):
    """The plate's, the ink's, the rim's and the outline's."""
    plain = (245, 245, 240) if style.light else (25, 25, 30)
    against = BLACK if style.light else WHITE
    if style.coloured == "rim":
        return plain, against, owner, plain
    if style.coloured == "ink":
        outline = WHITE if brightness(owner) < 60 else BLACK
        return plain, owner, blend(plain, against, 0.6), outline
    rim = blend(owner, WHITE if style.light and not style.depth else BLACK, 0.5 + 3 * style.rim / 2)
    if style.outline:
        return owner, WHITE, rim, BLACK
    return owner, (BLACK if brightness(owner) > (140 if style.light else 70) else WHITE), rim, BLACK


def _snowflake(draw, centre, radius, rng):
    turn, arms = rng.choice([0, math.pi / 6, rng.random()]), rng.choice([6, 6, 6, 8])
    twigs = [(rng.uniform(0.4, 0.7), rng.uniform(0.25, 0.42)) for _ in range(rng.choice([1, 1, 2]))]
    strokes = []
    for arm in range(arms):
        way = np.exp(1j * (turn + math.tau * arm / arms)) * radius
        strokes.append((0, way))
        for at, length in twigs:
            strokes += [(way * at, way * (at + length * np.exp(1j * side))) for side in (-0.9, 0.9)]
    width = radius * rng.uniform(0.1, 0.24)
    ink = rng.choice([WHITE, WHITE, WHITE, (200, 230, 255), (70, 140, 220)])
    edge = rng.choice([0, 1, 1, 1]) * radius * rng.uniform(0.08, 0.22)
    for colour, extra in (((rng.randrange(130),) * 3, edge), (ink, 0)):
        for start, end in strokes:
            end += (end - start) / abs(end - start) * extra / 2
            line = [(centre[0] + z.real, centre[1] + z.imag) for z in (start, end)]
            draw.line(line, colour, max(1, round(width + extra)))


def paint_token(picture, style, x, y, text, owner, rng=random):
    """Paint `text` with its middle at (x, y), and return the text's height in pixels."""
    zoom = style.smoothing
    font = face(style.font, max(6, round(style.height * zoom / digit_height(style.font))))
    _, top, _, bottom = font.getbbox("8")
    unit = bottom - top
    left, _, right, _ = font.getbbox(text)
    half_height = style.size * unit / 2
    half_width = half_height * style.aspect / style.squeeze
    half_width = max(half_width, (right - left) / 2 + unit * (0.45 if style.grows else -0.1))
    across = round(max(half_width * 1.4, (right - left) / 2) + unit)
    down = round(half_height * 1.6 + unit * 0.6)
    plate, ink, rim, outline = colours_of(style, owner)
    sprite = Image.new("RGBA", (2 * across, 2 * down))
    draw = ImageDraw.Draw(sprite)

    def fill(colour, grown=0.0, dx=0.0, dy=0.0):
        middle = across + (style.shift[0] + dx) * unit, down + (style.shift[1] + dy) * unit
        wide, high = half_width + grown * unit, half_height + grown * unit
        draw.polygon([(middle[0] + u * wide, middle[1] + v * high) for u, v in corners], colour)

    corners = (SHAPES | UNSEEN_SHAPES)[style.shape][1]
    if corners and (text != SNOWFLAKE or rng.random() < 0.15):
        if style.shadow:
            fill((0, 0, 0, 110), style.rim, style.shadow, style.shadow + style.depth)
        if style.depth:
            fill(blend(plate, BLACK, 0.45), style.rim, dy=style.depth)
        if style.rim:
            fill(rim, style.rim)
        fill((*plate, round(255 * style.opacity)))
        if style.gloss:
            pixels = np.array(sprite)
            shine = np.linspace(1, -1, 2 * down)[:, None, None] * style.gloss * 255
            pixels[..., :3] = np.clip(pixels[..., :3] + shine, 0, 255)
            sprite = Image.fromarray(pixels)
            draw = ImageDraw.Draw(sprite)
    if text == SNOWFLAKE:
        _snowflake(draw, (across, down), unit * rng.uniform(0.85, 1.1), rng)
    else:
        corner = across - (left + right) // 2, down - (top + bottom) // 2
        if zoom == 1 and style.height > 9 and rng.random() < 0.15:
            draw.fontmode = "1"
        if style.outline:
            edge = max(1, (style.outline + style.bold) * unit)
            draw.text(corner, text, outline, font, stroke_width=edge)
        draw.text(corner, text, ink, font, stroke_width=style.bold * unit)
    if style.lean:
        sprite = sprite.rotate(style.lean, Image.Resampling.BILINEAR)
    size = 2 * round(across * style.squeeze / zoom), 2 * round(down / zoom)
    sprite = sprite.resize(size, Image.Resampling.BILINEAR if zoom == 1 else Image.Resampling.BOX)
    picture.paste(sprite, (round(x) - size[0] // 2, round(y) - size[1] // 2), sprite)
    return unit / zoom


def degrade(pixels, quality, zoom=1.0):
    """The picture after scaling, and after saving as a JPEG unless `quality` is None."""
    if zoom != 1:
        method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
        pixels = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=method)
    if quality is None:
        return pixels
    _, data = cv2.imencode(".jpg", pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, quality])
    return np.ascontiguousarray(cv2.imdecode(data, cv2.IMREAD_COLOR)[..., ::-1])
