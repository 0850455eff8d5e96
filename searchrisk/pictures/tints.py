"""Measures the colours of a marker's thin parts, which the reader sees only blurred."""

import cv2
import numpy as np

from searchrisk.pictures.patches import Floats, Pixels

VIVID = 0.09  # the least spread of red, green and blue that is more than JPEG's noise
EDGE = 0.12


def _cut(pixels: Pixels, x: float, y: float, width: float, height: float) -> Floats:
    size = max(1, round(width)), max(1, round(height))
    rows, columns = pixels.shape[:2]
    middle = min(max(x - 0.5, 0), columns - 1), min(max(y - 0.5, 0), rows - 1)
    return np.asarray(cv2.getRectSubPix(pixels, size, middle) / 255, np.float32)


def _hue(colour: Floats) -> Floats:
    """Blending with white or black, as a thin line does, leaves this as it is."""
    return np.asarray(0.9 * (colour - colour.min()) / np.ptp(colour), np.float32)


def _grey(colour: Floats) -> Floats:
    return np.full(3, np.clip(0.5 + 2.5 * (colour.mean() - 0.5), 0, 1), np.float32)


def ink_colour(
    pixels: Pixels, x: float, y: float, height: float, digits: int, rough: Floats
) -> Floats:
    """The digits' hue or grey."""
    plate, ink, _ = rough
    box = _cut(pixels, x, y, 0.65 * height * digits, height).reshape(-1, 3)
    tints = box - box.mean(1, keepdims=True)
    ground = plate - plate.mean()
    unlike = np.linalg.norm(tints - ground, axis=1)
    tint = tints[unlike >= np.percentile(unlike, 85)].mean(0)
    # Thin white or black digits take on some of the plate's tint.
    borrowed = ground * np.clip(tint @ ground / (ground @ ground + 1e-6), 0, 1)
    return _grey(ink) if np.ptp(tint - borrowed) < VIVID else _hue(tint)


def rim_colour(
    pixels: Pixels, x: float, y: float, height: float, size: float, rough: Floats
) -> Floats:
    """The hue or grey just past the first edge above the digits."""
    start, end = 0.7 * height, (size / 2 + 0.7) * height
    upwards = _cut(pixels, x, y - (start + end) / 2, height / 4, end - start).mean(1)[::-1]
    change = np.abs(upwards[2:] - upwards[:-2]).max(1)
    colour = rough[2]
    if (change >= EDGE).any():
        edge = int(np.argmax(change >= EDGE))
        steepest = edge + int(change[edge : edge + 3].argmax())
        colour = upwards[steepest + 1 : steepest + 3 + int(height / 16)].mean(0)
    return _grey(colour) if np.ptp(colour) < 1.5 * VIVID else _hue(colour)
