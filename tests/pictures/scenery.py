"""Paints what lies under and around markers: land, sea, names, routes and ornaments."""

import string

import cv2
import numpy as np
from PIL import ImageDraw

from tests.pictures.tokens import BLACK, WHITE, blend, face, polygon, random_colour


def _noise(rng, size, grain, channels):
    cells = (size[1] // grain + 2, size[0] // grain + 2, channels)
    values = np.random.default_rng(rng.getrandbits(32)).standard_normal(cells, np.float32)
    return cv2.resize(values, size).reshape(size[1], size[0], channels)


def paint_land(rng, size, centres, colours, reach):
    """A ragged territory around each centre, out to `reach`, and sea beyond."""
    seeds = np.ones(size[::-1], np.uint8)
    columns, rows = np.clip(np.round(centres).astype(int), 0, np.array(size) - 1).T
    seeds[rows, columns] = 0
    distance, labels = cv2.distanceTransformWithLabels(
        seeds, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    palette = np.zeros((len(centres) + 1, 3), np.uint8)
    palette[0] = blend(random_colour(rng), (150, 170, 190), rng.random())
    palette[labels[rows, columns]] = colours
    labels = np.where(distance < reach, labels, 0).astype(np.float32)
    warp = np.dstack(np.meshgrid(*(np.arange(side, dtype=np.float32) for side in size)))
    warp += _noise(rng, size, 40, 2) * reach * 0.07 + _noise(rng, size, 7, 2) * rng.uniform(0, 2)
    labels = cv2.remap(labels, warp, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    pixels = palette[labels.astype(int)]
    pen = np.ones((rng.choice([2, 2, 3, 4, 6]),) * 2, np.uint8)
    edges = cv2.morphologyEx(labels, cv2.MORPH_GRADIENT, pen) > 0
    pixels[edges] = rng.choice([BLACK, BLACK, (50, 50, 50), WHITE, random_colour(rng)])
    texture = _noise(rng, size, 90, 1) * rng.uniform(0, 10)
    texture += _noise(rng, size, rng.choice([2, 3, 6]), 1) * rng.choice([0, 0, 3, 9])
    return np.clip(cv2.GaussianBlur(pixels, (3, 3), 0.6) + texture, 0, 255).astype(np.uint8)


def random_word(rng):
    letters = "".join(rng.choices(string.ascii_lowercase + "aeiouil", k=rng.randint(3, 11)))
    return rng.choice([str.upper, str.title, str.title])(letters)


def write_name(picture, rng, font, size, x, y):
    ink, edge = rng.choice([(BLACK, WHITE), (WHITE, BLACK), (random_colour(rng), BLACK)])
    stroke = int(rng.random() < 0.2)
    draw = ImageDraw.Draw(picture)
    draw.fontmode = "1" if rng.random() < 0.2 else "L"
    name = random_word(rng)
    draw.text((x, y), name, ink, face(font, size), "mm", stroke_width=stroke, stroke_fill=edge)


def paint_clutter(picture, rng, fonts, count):
    """Routes, dots, rings, icons and stray letters."""
    draw = ImageDraw.Draw(picture)
    for _ in range(count):
        x, y = rng.uniform(0, picture.width), rng.uniform(0, picture.height)
        colour, other, radius = random_colour(rng), random_colour(rng), rng.uniform(3, 20)
        width, kind = rng.choice([1, 1, 2, 3, 5]), rng.randrange(7)
        way = rng.choice([1, 1j, np.exp(1j * rng.uniform(0, 7))])
        if kind == 0:
            draw.line([x, y, x + way.real * radius * 15, y + way.imag * radius * 15], colour, width)
        elif kind == 1:
            for dash in range(rng.randint(3, 12)):
                start, end = (complex(x, y) + way * radius * (dash + part) for part in (0, 0.6))
                draw.line([start.real, start.imag, end.real, end.imag], colour, width)
        elif kind == 2:
            draw.circle((x, y), radius * rng.choice([0.4, 1]), colour, other, width)
        elif kind == 3:
            corners = polygon(rng.choice([3, 4, 10, 16]), rng.random(), radius, rng.uniform(0.4, 1))
            draw.polygon([(x + u, y + v) for u, v in corners], colour, other)
        elif kind == 4:
            for _ in range(rng.randint(4, 14)):
                u, v = rng.gauss(x, radius / 2), rng.gauss(y, radius / 2)
                box = [u, v, u + rng.uniform(1, radius), v + rng.uniform(1, radius)]
                rng.choice([draw.ellipse, draw.rectangle])(box, random_colour(rng), BLACK)
        elif kind == 5:
            letter = rng.choice("ACEFHKMNPRUVWXYaekmnw#%&@+=")
            draw.text((x, y), letter, colour, face(rng.choice(fonts), round(radius * 2 + 4)), "mm")
        else:
            write_name(picture, rng, rng.choice(fonts), rng.choice([10, 13, 18, 26, 40]), x, y)
