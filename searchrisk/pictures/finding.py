"""Finds every number, snowflake and question mark that stands alone in a picture, and reads it.

One small network proposes places, and a second looks closely at each. Both were trained on
painted scenes by bench/pictures/train.py.
"""

import functools
import itertools
import threading
from collections.abc import Sequence
from importlib import resources
from typing import NamedTuple

import cv2
import numpy as np

from searchrisk.pictures import patches, tints
from searchrisk.pictures.patches import BLANK, KINDS, Floats, Pixels

FIRST_LOOK = 2_600_000  # pixels; a larger picture is searched at a smaller scale first
CLOSEST_LOOK = 9_000_000
SMALL_DIGITS = 9  # pixels high; the finder begins to miss smaller ones
FEWEST_MARKERS = 6
MOST_PLACES = 1500
LEAST_SCORE = -1.5  # a logit. It is low because the reader turns down what is not a marker
VIEWS = ((-0.02, 0.95), (0.02, 1.05))  # a shift and a scale for each look at a marker

_running = threading.Lock()  # a network holds its input


class Sighting(NamedTuple):
    x: float
    y: float
    height: float  # of the digits
    kind: str
    number: int | None
    presence: float  # the chance that something of this kind is there
    confidence: float  # in the kind and the number together
    shape: Floats  # the chance of each of `patches.SHAPES`
    size: float  # the plate's height over the digits'
    colours: Floats  # red, green and blue from 0 to 1, for each of `patches.PARTS`


class _Answers(NamedTuple):
    kind: Floats
    symbols: Floats
    place: Floats
    shape: Floats
    look: Floats
    colours: Floats


def find_sightings(pixels: Pixels) -> list[Sighting]:
    levels = [pixels]
    while min(levels[-1].shape[:2]) >= 64 and (len(levels) < 3 or _area(levels[-1]) > 300_000):
        half = cv2.resize(levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        levels.append(np.asarray(half))
    places, found = np.zeros((0, 4), np.float32), list[Sighting]()
    for least, most in ((0, FIRST_LOOK), (FIRST_LOOK, CLOSEST_LOOK)):
        scales = [n for n, level in enumerate(levels) if least < _area(level) <= most]
        if scales:
            places = np.vstack([places, *(_propose(levels[n], 2**n) for n in scales)])
            found = _read(pixels, _apart(places[np.argsort(-places[:, 3])]))
            heights = [each.height / 2 ** scales[0] for each in found]
            if len(found) >= 3 * FEWEST_MARKERS and np.median(heights) >= SMALL_DIGITS:
                break
    return found


def _area(pixels: Pixels) -> int:
    return pixels.size // 3


@functools.cache
def _network(name: str) -> cv2.dnn.Net:
    data = resources.files(__package__).joinpath(f"{name}.onnx").read_bytes()
    return cv2.dnn.readNetFromONNX(np.frombuffer(data, np.uint8))


def _run(name: str, pictures: Pixels, outputs: Sequence[str]) -> list[Floats]:
    with _running:
        network = _network(name)
        network.setInput(patches.as_input(pictures))
        return [np.array(each, np.float32) for each in network.forward(outputs)]


def _propose(pixels: Pixels, scale: int) -> Floats:
    """Rows of x, y, height and score."""
    if min(pixels.shape[:2]) < 2 * patches.CELL:
        return np.zeros((0, 4), np.float32)
    cells = _run("finder", pixels[None], ["cells"])[0][0]
    rows, columns = np.nonzero(cells[0] > LEAST_SCORE)
    score, dx, dy, tall = cells[:, rows, columns]
    step = patches.CELL * scale
    height = patches.USUAL_HEIGHT * scale * np.exp(tall)
    return np.column_stack([(columns + 0.5 + dx) * step, (rows + 0.5 + dy) * step, height, score])


def _apart(places: Floats) -> Floats:
    """Without the places that overlap an earlier one."""
    kept: list[Floats] = []
    while len(places) and len(kept) < MOST_PLACES:
        kept.append(first := places[0])
        gaps = np.hypot(*(places[:, :2] - first[:2]).T)
        places = places[gaps > np.minimum(places[:, 2], first[2])]
    return np.reshape(kept, (-1, places.shape[1]))


def _look(pixels: Pixels, places: Floats) -> _Answers:
    cuts = np.array([patches.cut_patch(pixels, *place[:3]) for place in places.tolist()])
    kind, symbols, place, shape, look, colours = _run("reader", cuts, _Answers._fields)
    return _Answers(_softmax(kind), _softmax(symbols), place, _softmax(shape), look, colours)


def _softmax(logits: Floats) -> Floats:
    weights: Floats = np.exp(logits - logits.max(1, keepdims=True))
    weights /= weights.sum(1, keepdims=True)
    return weights


def _centred(places: Floats, answers: _Answers) -> Floats:
    heights = places[:, 2:3]
    middles = places[:, :2] + answers.place[:, :2] * heights
    return np.hstack([middles, heights * np.exp(answers.place[:, 2:])])


def _read(pixels: Pixels, places: Floats) -> list[Sighting]:
    """A first look centres each place. Two more read it, and must agree to be confident."""
    if not len(places):
        return []
    # The finder may take a whole marker for one large digit, so odd sizes get the usual one too.
    usual = np.median(places[: 1 + np.sum(places[:, 3] > 2), 2])
    resized = places[abs(np.log(places[:, 2] / usual)) > 0.25]
    resized[:, 2] = usual
    places = np.vstack([places, resized])
    first = _look(pixels, places)
    places, nothing = _centred(places, first), first.kind[:, 0]
    order = np.argsort(nothing + abs(np.log(places[:, 2] / usual)))
    places = _apart(places[order][nothing[order] < 0.9])
    if not len(places):
        return []
    views = [
        np.column_stack([places[:, :2] + shift * places[:, 2:], places[:, 2] * scale])
        for shift, scale in VIEWS
    ]
    looks = [_look(pixels, view) for view in views]
    places = np.mean([_centred(*pair) for pair in zip(views, looks, strict=True)], axis=0)
    mean = _Answers(*(np.mean(each, axis=0) for each in zip(*looks, strict=True)))
    found = []
    for at, (x, y, height) in enumerate(places.tolist()):
        chance, kind = max((float(mean.kind[at, n]), KINDS[n]) for n in (1, 2, 3))
        if chance < 0.3:
            continue
        number, agreement = None, 1.0
        if kind == "number":
            digits, agreement = _digits([look.symbols[at] for look in looks])
            if not digits:
                continue
            number = int(digits)
        size, rough = float(np.exp(mean.look[at, 0])), (mean.colours[at] + 1) / 2
        ink = tints.ink_colour(pixels, x, y, height, len(str(number or 0)), rough)
        colours = np.array([rough[0], ink, tints.rim_colour(pixels, x, y, height, size, rough)])
        # Illegible digits count against a marker, but must not make a plain one vanish.
        chances = chance * max(agreement, 0.6), chance * agreement
        found.append(Sighting(x, y, height, kind, number, *chances, mean.shape[at], size, colours))
    return found


def _digits(views: Sequence[Floats]) -> tuple[str, float]:
    """The digits that the views bear out best, and their chance in the least favourable one."""
    paths = (itertools.groupby(view.argmax(0).tolist()) for view in views)
    choices = {tuple(symbol for symbol, _ in path if symbol != BLANK) for path in paths}
    chance, best = max((min(_chance(view, each) for view in views), each) for each in choices)
    return "".join(map(str, best)), chance


def _chance(symbols: Floats, digits: Sequence[int]) -> float:
    """The forward algorithm of connectionist temporal classification (CTC)."""
    states = [BLANK, *(symbol for digit in digits for symbol in (digit, BLANK))]
    reached = [1.0] + [0.0] * (len(states) + 1)  # the last two stand before the first
    for column in symbols.T.tolist():
        reached[:-2] = [
            column[state]
            * (reached[n] + reached[n - 1] + reached[n - 2] * (n > 1 and state != states[n - 2]))
            for n, state in enumerate(states)
        ]
    return reached[-3] + reached[-4]
