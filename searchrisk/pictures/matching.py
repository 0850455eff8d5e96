"""Matches markers to a map's territories, and says how certain each match is.

Once a frame has put the markers on the map, each lies off its territory by a drift that is modelled
as a Gaussian process: neighbours drift together, and so do the members of a continent. That gives
every pairing of markers with territories a likelihood, by which pairings are searched and weighed.
"""

import math
from typing import NamedTuple

import cv2
import lap
import numpy as np
from numpy.typing import NDArray

from searchrisk.maps import Map
from searchrisk.pictures import frames
from searchrisk.pictures.frames import Frame, Points, gaps, project

Pairing = NDArray[np.intp]  # for each territory its marker, or -1
Numbers = NDArray[np.float64]

LARGEST_REDRAWN = 120  # territories; a larger map must be drawn as its coordinates have it
SURE = 0.95
RIVAL = 9  # a pairing that is this much less likely than the best, as a logarithm, is no rival


class Drift(NamedTuple):
    """Standard deviations, in spacings of the map, and what it takes to believe in a match."""

    alone: float
    nearby: float  # shared within about 1.5 spacings
    regional: float  # within about 4
    continental: float
    bonus: float  # for each pair, against leaving its marker and its territory out
    least_evidence: float  # for each pair
    least_share: float  # of the map's territories
    blurs: tuple[int, ...]  # how little the pairs are trusted at each step, in units of `alone`


SAME_DRAWING = Drift(0.06, 0.02, 0.05, 0, 6, 2.0, 0, (2, 1, 0))
OTHER_DRAWING = Drift(0.2, 0.17, 0.3, 0.2, 8, -0.35, 0.75, (3, 3, 2, 2, 1, 1, 0, 0))


class Match(NamedTuple):
    pairing: Pairing
    certainty: Numbers  # for each territory, the chance that its marker is the right one
    expected: Points  # where each territory should be, in the picture
    evidence: float


class _Model:
    def __init__(
        self, board: Map, places: Points, drift: Drift, markers: Points, suspicion: Numbers
    ) -> None:
        self.places, self.drift, self.markers = places, drift, markers
        self.suspicion, self.usual = suspicion, suspicion == 0
        continent = np.zeros(len(places))
        for number, each in enumerate(board.continents):
            continent[list(each.territories)] = number
        apart = gaps(places, places) ** 2
        self.covariance = (
            drift.alone**2 * np.eye(len(places))
            + drift.nearby**2 * np.exp(-apart / (2 * 1.5**2))
            + drift.regional**2 * np.exp(-apart / (2 * 4**2))
            + drift.continental**2 * np.equal.outer(continent, continent)
        )
        hull = cv2.convexHull(frames.as_rows(markers[self.usual]).astype(np.float32))
        self.room = max(cv2.contourArea(hull), 1) / self.usual.sum()  # in the picture, for a marker

    def aim(self, frame: Frame) -> None:
        self.frame, self.landed = frame, project(frame, self.markers)
        room = np.maximum(self.room * frames.magnification(frame, self.markers), 1e-9)
        self.worth = np.log(room / math.tau) + self.drift.bonus - self.suspicion

    def likelihood(self, pairing: Pairing) -> float:
        """As a logarithm, against markers that are strewn at random."""
        held = np.flatnonzero(pairing >= 0)
        root = np.linalg.cholesky(self.covariance[held][:, held])
        drifts = np.linalg.solve(
            root, frames.as_rows(self.landed[pairing[held]] - self.places[held])
        )
        misfit = (drifts**2).sum() / 2 + 2 * np.log(root.diagonal()).sum()
        return float(self.worth[pairing[held]].sum() - misfit)

    def expect(self, pairing: Pairing, blur: float = 0) -> tuple[Points, Numbers]:
        """Where the other territories' markers put each territory's, and with what variance."""
        held = np.flatnonzero(pairing >= 0)
        shared = self.covariance[:, held]
        precision = np.linalg.inv(shared[held] + blur**2 * np.eye(len(held)))
        drifts = self.landed[pairing[held]] - self.places[held]
        pull = precision @ drifts
        mean = shared @ pull
        variance = self.covariance.diagonal() + blur**2 - ((shared @ precision) * shared).sum(1)
        mean[held], variance[held] = drifts - pull / precision.diagonal(), 1 / precision.diagonal()
        return self.places + mean, variance

    def costs(self, pairing: Pairing, blur: float = 0) -> Numbers:
        mean, variance = self.expect(pairing, blur)
        misfit = gaps(mean, self.landed) ** 2 / (2 * variance[:, None])
        return np.asarray(np.minimum(misfit + np.log(variance)[:, None] - self.worth, 50))

    def settle(self, frame: Frame) -> tuple[float, Pairing, Frame]:
        """Pair and refit by turns, trusting the pairs more each time."""
        pairing = np.full(len(self.places), -1)
        self.aim(frame)
        for blur in self.drift.blurs:
            pairing = _assign(self.costs(pairing, blur * self.drift.alone))
            held = pairing >= 0
            if held.sum() < 4:
                break
            self.aim(
                frames.fit_frame(self.markers[pairing[held]], self.places[held], tilted=blur < 3)
            )
        return self.likelihood(pairing), pairing, self.frame

    def rivals(self, starts: list[Pairing]) -> dict[tuple[int, ...], float]:
        """The likelihoods of pairings near the best, found by forbidding each of its pairs."""
        seen = {tuple(each.tolist()): self.likelihood(each) for each in starts}
        done: set[tuple[int, ...]] = set()
        while (best := max(seen, key=seen.__getitem__)) not in done and len(done) < 12:
            done.add(best)
            costs = self.costs(np.array(best))
            for territory, marker in enumerate(best):
                own, others = costs[territory, marker], costs.copy()
                others[territory, marker] = 50
                if marker >= 0 and others[territory].min() < own + 2 * RIVAL:
                    other = _assign(others)
                    if (key := tuple(other.tolist())) not in seen:
                        seen[key] = self.likelihood(other)
        return seen


def _assign(costs: Numbers) -> Pairing:
    """The cheapest pairing. A pair that costs more than nothing is left out."""
    pairing = lap.lapjv(np.minimum(costs, 0), extend_cost=True)[1]
    return np.where(costs[np.arange(len(costs)), pairing] < 0, pairing, -1).astype(np.intp)


def match_markers(
    markers: Points, suspicion: Numbers, board: Map, *, redrawn: bool = True
) -> Match | None:
    """The markers' territories, if the map fits.

    `suspicion` is what it costs to pair each marker, in log-likelihood; 0 for a plain one. With
    `redrawn`, the picture may be somebody else's drawing of the map.
    """
    places = np.array([complex(*point) for point in board.coordinates or ()])
    if min(len(set(places.tolist())), np.sum(suspicion == 0)) < 5:
        return None
    places = (places - places.mean()) / frames.spacing(places)
    usual = markers[suspicion == 0]
    match = _search(
        _Model(board, places, SAME_DRAWING, markers, suspicion),
        list(frames.local_frames(usual, places)),
    )
    if (
        redrawn
        and _settled(match) < min(len(usual), len(places))
        and len(places) <= LARGEST_REDRAWN
    ):
        model = _Model(board, places, OTHER_DRAWING, markers, suspicion)
        looser = _search(model, list(frames.overall_frames(usual, places)))
        if _settled(looser) > _settled(match):
            return looser
    return match


def _settled(match: Match | None) -> float:
    """How many territories have a marker, with those that are not sure counted as halves."""
    return float(np.where(match.certainty < SURE, 0.5, 1) @ (match.pairing >= 0)) if match else 0


def _search(model: _Model, guesses: list[Frame]) -> Match | None:
    drift, usual = model.drift, int(model.usual.sum())
    fewest = max(0.8 * usual, drift.least_share * len(model.places), min(10, len(model.places)))
    if not guesses or fewest > min(len(model.markers), len(model.places)):
        return None
    settled = sorted(map(model.settle, guesses), key=lambda each: -each[0])
    _, pairing, frame = settled[0]
    if np.sum(pairing >= 0) < 0.8 * fewest:
        return None
    model.aim(frame)
    seen = model.rivals([each[1] for each in settled])
    # A pairing under another frame is a rival too, as where a map repeats a pattern.
    for value, other, _ in settled[1:]:
        key = tuple(other.tolist())
        seen[key] = max(seen[key], value)
    pairings, values = np.array(list(seen)), np.array(list(seen.values()))
    pairing, weights = pairings[values.argmax()], np.exp(values - values.max())
    held = pairing >= 0
    evidence = values.max() / max(held.sum(), 1) - drift.bonus
    # Markers left over on one side and territories on another show a pattern that has slipped.
    has_slipped = min(usual - model.usual[pairing[held]].sum(), np.sum(~held)) > 3
    if held.sum() < fewest or evidence < drift.least_evidence or has_slipped:
        return None
    model.aim(frames.fit_frame(model.markers[pairing[held]], model.places[held]))
    expected = project(np.linalg.pinv(model.frame).astype(float), model.expect(pairing)[0])
    certainty = weights @ (pairings == pairing) / weights.sum()
    # A marker that may have drifted as far as a gap could belong there instead.
    loose = model.places[~held]
    if len(loose):  # and a marker that is left over may have been pushed out by a whole chain
        loose = np.append(
            loose, np.delete(model.landed, pairing[held])[np.delete(model.usual, pairing[held])]
        )
    beside_gap = (gaps(model.places, loose) < 8 * drift.alone).any(1)
    certainty[beside_gap] = np.minimum(certainty[beside_gap], 0.5)
    return Match(pairing, certainty, expected, evidence * held.sum())
