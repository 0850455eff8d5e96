"""What the two networks take and give. Their training shares these."""

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]  # rows, columns, and red, green and blue
Floats = NDArray[np.float32]

CELL = 8  # the finder gives one answer for each square of this many pixels
USUAL_HEIGHT = 12  # of digits; the finder gives the logarithm of a height over this

PATCH_WIDTH, PATCH_HEIGHT = 64, 40
DIGIT_HEIGHT = 15  # in a patch

KINDS = ("nothing", "number", "blizzard", "fog", "covered")
SHAPES = ("bare", "round", "square", "pointed")
PARTS = ("plate", "ink", "rim")  # those of a marker that may have its owner's colour
BLANK = 10  # the symbol between digits


def cut_patch(pixels: Pixels, x: float, y: float, height: float) -> Pixels:
    """The surroundings of a number that is `height` pixels high, at the reader's scale."""
    scale = height / DIGIT_HEIGHT
    fine = max(1, round(scale))  # sampling more finely and then averaging avoids aliasing
    step, size = scale / fine, (PATCH_WIDTH * fine, PATCH_HEIGHT * fine)
    left, top = x - 0.5 - step * (size[0] - 1) / 2, y - 0.5 - step * (size[1] - 1) / 2
    patch = cv2.warpAffine(
        pixels,
        np.array([[step, 0, left], [0, step, top]]),
        size,
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return np.asarray(cv2.resize(patch, (PATCH_WIDTH, PATCH_HEIGHT), interpolation=cv2.INTER_AREA))


def as_input(pictures: Pixels) -> Floats:
    """A batch of pictures, with the channels first and values from -1 to 1."""
    values = pictures.transpose(0, 3, 1, 2).astype(np.float32, order="C")
    values *= 2 / 255
    values -= 1
    return values
