"""Guesses at how a picture lies on a map. Points are complex numbers, x + iy.

A frame is a homography from the picture to the map, so it allows for any window, zoom and tilt.
"""

import itertools
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.complex128]
Frame = NDArray[np.float64]

SEEDS = 12  # markers whose neighbourhoods are looked for on the map
NEIGHBOURS = 7
GROWN = 8  # the best guesses, which are then grown over the whole picture
REACH = 0.35  # in spacings of the map: a marker this near a territory has landed on it
MOST_TURN = np.radians(50)
MOST_SQUASH = 0.4  # as (long - short) / (long + short) of the ellipse that a circle becomes


def as_rows(points: Points) -> NDArray[np.float64]:
    return np.column_stack([points.real, points.imag])


def project(frame: Frame, points: Points) -> Points:
    x, y, w = frame @ np.array([points.real, points.imag, np.ones(len(points))])
    return np.asarray((x + 1j * y) / np.where(w == 0, 1e-12, w))


def magnification(frame: Frame, points: Points) -> NDArray[np.float64]:
    """Of areas, at each point. It is negative where the frame mirrors or folds the picture."""
    w = frame[2] @ np.array([points.real, points.imag, np.ones(len(points))])
    return np.asarray(np.linalg.det(frame) / w**3)


def fit_frame(markers: Points, places: Points, *, tilted: bool = True) -> Frame:
    if tilted and len(markers) >= 8:
        frame, _ = cv2.findHomography(as_rows(markers), as_rows(places))
        if frame is not None and (magnification(np.asarray(frame), markers) > 0).all():
            return np.asarray(frame, np.float64)
    rows = np.column_stack([as_rows(markers), np.ones(len(markers))])
    return np.vstack([np.linalg.lstsq(rows, as_rows(places), rcond=None)[0].T, [0, 0, 1]])


def gaps(these: Points, those: Points) -> NDArray[np.float64]:
    return np.abs(these[:, None] - those)


def spacing(points: Points) -> float:
    """The usual distance from a point to its nearest neighbour."""
    points = np.unique(points)
    return float(np.median(np.partition(gaps(points, points), 1)[:, 1]))


def local_frames(markers: Points, places: Points) -> Iterator[Frame]:
    """For a picture that follows the map closely, though it may show only a part of it.

    A triangle of neighbouring markers is laid on each such triangle of the map. Where the markers
    around it then land on territories too, the match is grown outwards.
    """
    around = np.argsort(gaps(markers, markers))
    near = np.argsort(gaps(places, places))[:, 1 : NEIGHBOURS + 1]
    first, second = np.array(list(itertools.permutations(range(near.shape[1]), 2))).T
    corner = np.repeat(places, len(first))
    p, q = (places[near[:, side]].ravel() - corner for side in (first, second))
    guesses = []
    for seed in np.unique(np.linspace(0, len(markers) - 1, SEEDS).astype(int)):
        offsets = markers[around[seed, :12]] - markers[seed]
        u, v = max(
            itertools.combinations(offsets[1:5], 2),
            key=lambda sides: (
                abs((sides[0].conjugate() * sides[1]).imag) / np.abs(sides).max() ** 2
            ),
        )
        if abs(area := u * v.conjugate() - v * u.conjugate()) < 1e-9:
            continue
        # The affine map z -> turn * z + squash * conjugate(z) takes u to p, and v to q.
        turn, squash = (p * v.conjugate() - q * u.conjugate()) / area, (u * q - v * p) / area
        fair = (abs(np.angle(turn)) < MOST_TURN) & (abs(squash) < MOST_SQUASH * abs(turn))
        landed = corner[fair, None] + np.outer(turn[fair], offsets)
        landed += np.outer(squash[fair], offsets.conjugate())
        misses = _misses(landed, places) / (abs(turn[fair, None]) * abs(offsets[2]))
        errors = np.minimum(misses, 0.3).mean(1)
        guesses += [(errors[n], seed, landed[n]) for n in np.argsort(errors)[:3]]
    earlier: list[Points] = []
    gap = spacing(places)
    for _, seed, landed in sorted(guesses, key=lambda guess: guess[0])[:GROWN]:
        frame = fit_frame(markers[around[seed, :12]], landed, tilted=False)
        frame = _grow(frame, markers[around[seed]], places, REACH * gap)
        landed = project(frame, markers)
        is_new = all(np.median(abs(landed - other)) > REACH * gap for other in earlier)
        if is_new and np.median(_misses(landed, places)) < REACH * gap:
            earlier.append(landed)
            yield frame


def _misses(points: Points, places: Points) -> NDArray[np.float32]:
    """The distance from each point to the nearest place."""
    if not points.size:
        return np.zeros(points.shape, np.float32)
    asked, known = (as_rows(each.ravel()).astype(np.float32) for each in (points, places))
    distances, _ = cv2.batchDistance(asked, known, cv2.CV_32F, normType=cv2.NORM_L2, K=1)
    return np.asarray(distances, np.float32).reshape(points.shape)


def _grow(frame: Frame, markers: Points, places: Points, reach: float) -> Frame:
    """Refit the frame to more and more of the markers, which stand nearest first."""
    count = 8
    while count < 2 * len(markers):
        apart = gaps(project(frame, markers[:count]), places)
        close = apart.min(1) < reach
        if close.sum() < 4:
            break
        pairs = markers[:count][close], places[apart.argmin(1)[close]]
        frame, count = fit_frame(*pairs, tilted=count > 12), count * 3 // 2
    return frame


def overall_frames(markers: Points, places: Points) -> Iterator[Frame]:
    """For another drawing of the map: frames that give the two sets the same middle and spread.

    If one set is the larger, its surplus may lie on any side.
    """
    count = min(len(markers), len(places))
    sides = [1, -1, 1j, -1j] if len(markers) != len(places) else []
    cuts = [(markers, places)]
    for side in sides:
        these, those = (each[np.argsort((each * side).real)[:count]] for each in (markers, places))
        cuts.append((these, those))
    leans = [(0, 0), (0.12, 0), (0, 0.15), (0, -0.15)]
    for (these, those), (tilt, turn) in [
        *((cut, leans[0]) for cut in cuts[1:]),
        *((cuts[0], lean) for lean in leans),
    ]:
        cos, sin = np.cos(turn), np.sin(turn)
        frame = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        frame = _standard(project(frame, these)) @ frame
        frame = np.array([[1, 0, 0], [0, 1, 0], [0, tilt, 1]]) @ frame
        yield np.linalg.inv(_standard(those)) @ _standard(project(frame, these)) @ frame


def _standard(points: Points) -> Frame:
    """The frame that gives the points a mean of 0 and a deviation of 1, along each axis."""
    rows = as_rows(points)
    (x, y), (width, height) = rows.mean(0), rows.std(0) + 1e-9
    return np.array([[1 / width, 0, -x / width], [0, 1 / height, -y / height], [0, 0, 1]])
