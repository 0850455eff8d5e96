"""Tells a board's markers from the other numbers on a screen: panels, legends, cards, buttons.

A program draws all of its markers alike, and more of them than of anything else.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from searchrisk.pictures.finding import Sighting
from searchrisk.pictures.frames import gaps, spacing
from searchrisk.pictures.owners import find_owners

Mask = NDArray[np.bool_]

SAME_HEIGHT, SAME_SIZE, SAME_BLIZZARD = np.log([1.22, 1.25, 1.6])


class Sifted(NamedTuple):
    usual: Mask  # markers, with or without a map
    doubtful: Mask  # like a marker in most ways, and on the board
    spare: Mask  # a marker only if a map has a territory there


def sift(sightings: Sequence[Sighting]) -> Sifted:
    points = np.array([(each.x, each.y) for each in sightings], np.float32)
    heights = np.log([each.height for each in sightings])
    sizes = np.log([each.size for each in sightings])
    shapes = np.array([each.shape for each in sightings])
    presence = np.array([each.presence for each in sightings])
    legible = np.array([each.confidence > 0.5 for each in sightings])
    snow = np.array([each.kind == "blizzard" for each in sightings])
    numbers = np.array([each.kind == "number" for each in sightings])

    def near(values: NDArray[np.floating], limit: float) -> Mask:
        return np.abs(values[:, None] - values) < limit

    alike = near(heights, SAME_HEIGHT) & near(sizes, SAME_SIZE) & near(shapes[:, 0], 0.6) & ~snow
    core = alike[np.argmax((alike @ presence) * ~snow)]
    if core.sum() < 3:
        return Sifted(core, core & False, core & False)
    # Under a tilt, the markers grow towards the bottom.
    rows = (points[:, 1] - points[core, 1].mean()) / (points[core, 1].std() + 1)
    heights = heights - rows * np.mean(rows[core] * heights[core])
    off_height = np.abs(heights - np.median(heights[core]))
    off_size = np.abs(sizes - np.median(sizes[core]))
    same_plate = np.abs(shapes[:, 0] - np.median(shapes[core, 0])) < 0.7
    if np.median(shapes[core, 0]) > 0.5:  # a bare number's "plate" is whatever land it is on
        off_size[:], same_plate[:], shapes[:] = 0, True, shapes[core].mean(0)
    usual = (off_height < SAME_HEIGHT) & (off_size < SAME_SIZE) & same_plate & ~snow
    if not (usual & numbers).any():
        return Sifted(usual & False, usual & False, usual & False)

    owners = np.full(len(sightings), "", object)
    coloured = numbers & (off_height < 1.5 * SAME_HEIGHT)
    owners[coloured] = find_owners(np.array([each.colours for each in sightings])[coloured]).names
    votes = np.bincount(shapes[usual].argmax(1))
    if votes.max() > 0.7 * usual.sum():  # otherwise each player has a shape
        usual &= shapes[:, votes.argmax()] > 0.1
    listed = _listed(points, usual & numbers, owners, float(np.exp(np.median(heights[core]))))
    usual &= ~listed
    # A faint sighting, or the only one of its colour, is believed only among the others.
    company = (owners[:, None] == owners) @ usual.astype(int)
    firm = usual & (presence > 0.5) & (company > 1)
    among = _depth(points, firm) > -3 * np.exp(heights)
    usual &= firm | (among & (presence > 0.9))
    if firm.sum() > 2:
        places = points @ np.array([1, 1j])
        beside = gaps(places, places[firm]).min(1) < 2.5 * spacing(places[firm])
        usual |= snow & (off_height < SAME_BLIZZARD) & (presence > 0.75) & beside
    close = (off_height < 2 * SAME_HEIGHT) & ~usual & (presence > 0.1)
    inside = _depth(points, firm) > 0
    doubtful = close & inside & ~listed & (company > 0) & same_plate & numbers & legible
    return Sifted(usual, doubtful, close & ~doubtful)


def _depth(points: NDArray[np.float32], members: Mask) -> NDArray[np.float64]:
    """How far each point lies inside the members' convex hull."""
    if members.sum() < 3:
        return np.zeros(len(points))
    hull = cv2.convexHull(points[members])
    return np.array([cv2.pointPolygonTest(hull, point, True) for point in points.tolist()])


def _listed(
    points: NDArray[np.float32], markers: Mask, owners: NDArray[np.object_], height: float
) -> Mask:
    """Those in a list of the players: a line at even steps, off the board.

    Its colours are all different, or else it is written on a panel, in none of the board's.
    """
    lined, varied = np.zeros((2, len(points)), bool)
    for across, along in (points.T, points.T[::-1]):
        for member in np.flatnonzero(markers):
            line = np.flatnonzero(markers & (np.abs(across - across[member]) < 0.2 * height))
            line = line[np.argsort(along[line])]
            for start in range(len(line) - 2):
                steps = np.diff(along[line[start:]])
                even = np.cumprod(np.abs(steps - steps[0]) < 0.25 * height).sum()
                if len(run := line[start : start + even + 1]) >= 3:
                    lined[run] = True
                    varied[run] |= len(set(owners[run])) == len(run)
    # On a board that is itself a grid, only the varied lines are left out.
    board = markers & ~(lined if lined.sum() < markers.sum() / 2 else varied)
    if varied.any():
        board &= np.isin(owners, owners[varied])
    outside = _depth(points, board) < height
    listed = outside & (varied | lined & ~np.isin(owners, owners[board]))
    # A list's rows hold more figures.
    level = (np.abs(points[:, 1, None] - points[listed, 1]) < height / 2).any(1)
    return np.asarray(listed | level & outside & ~np.isin(owners, owners[board]))
