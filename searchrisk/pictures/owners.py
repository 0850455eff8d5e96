"""Groups the markers' colours into players, and names them."""

from typing import NamedTuple

import cv2
import lap
import numpy as np
from numpy.typing import NDArray

from searchrisk.pictures.patches import PARTS, Floats

SAME_COLOUR = 13  # distances are in CIELAB, with lightness counted as below
LIGHTNESS = 0.8  # shading changes it more than it changes the hue
SLACK = 1, 1.1, 1.1  # for each of `PARTS`: a thin one is measured less well
LEAST_MERIT = 0.1
SHADES = {
    "red": "ff0000 d03030 a01818 f05050 d55e00",
    "blue": "0000ff 2030d0 3858e8 000090 2060d0 40a0f0 102880 0072b2",
    "green": "00ff00 30a040 98d858 186020 009e73",
    "yellow": "ffff00 f0d840 c8b820",
    "black": "000000 383838",
    "pink": "ffb0c0 f890c0 cc79a7",
    "orange": "ff8000 f0a020 f08040",
    "white": "ffffff d4d4d4",
    "magenta": "ff00ff e040b0 a82080",
    "cyan": "00ffff 50d0d8 109898",
    "purple": "8020c0 602880 a070e0",
    "brown": "805020 a07848",
    "grey": "808080 a0a0a8",
}


class Owners(NamedTuple):
    names: list[str]  # for each marker
    sure: NDArray[np.bool_]
    colours: dict[str, str]  # for each name, as #rrggbb


class _Grouping(NamedTuple):
    groups: NDArray[np.intp]
    sure: NDArray[np.bool_]
    merit: float  # higher for more groups, and for clearer ones


def _lab(colours: NDArray[np.floating]) -> Floats:
    lab = cv2.cvtColor(np.clip(colours, 0, 1).astype(np.float32)[None], cv2.COLOR_RGB2Lab)[0]
    return np.asarray(lab * (LIGHTNESS, 1, 1), np.float32)


def _distances(these: Floats, those: Floats) -> Floats:
    """Vivid colours differ less than CIELAB makes out, so this discounts them as CIE94 does."""
    vivid = np.minimum.outer(np.hypot(*these.T[1:]), np.hypot(*those.T[1:]))
    return np.asarray(np.linalg.norm(these[:, None] - those, axis=2) / (1 + 0.012 * vivid))


def find_owners(colours: Floats) -> Owners:
    """`colours` has those of each marker's plate, ink and rim. One part tells the players apart."""
    groupings = plate, ink, rim = [
        _group(_lab(colours[:, n]), each) for n, each in enumerate(SLACK)
    ]
    # Black and white ink divide the markers too, but only to be legible on the plate.
    ink_merit = ink.merit * (0.7 if np.mean(np.ptp(colours[:, 1], axis=1) > 0) > 0.25 else 0.2)
    part = int(plate.merit < ink_merit)
    # What passes for a rim may be the land, so it counts only if nothing else varies.
    if max(plate.merit, ink_merit) < min(LEAST_MERIT, rim.merit):
        part = PARTS.index("rim")
    groups, sure, _ = groupings[part]
    means, sizes = _medians(colours[:, part], groups), np.bincount(groups)
    greys = np.ptp(means, axis=1) < 0.1
    if part:  # a thin part's colour is so often misjudged that a rare one, or a grey, is in doubt
        sure &= (sizes[groups] > max(2, len(groups) / 12)) & ~(greys[groups] & (greys.sum() > 1))
        sure &= sure.mean() > 0.85  # and where many are, the groups themselves are
    elif sizes[greys].max(initial=0) > 0.7 * len(groups) and plate.merit < max(
        ink_merit, rim.merit
    ):
        sure[:] = False  # plain plates with a few misjudged, or a black or white player's triumph
    names = _names(means, sizes)
    codes = ["#" + bytes(np.round(255 * mean.clip(0, 1)).astype(np.uint8)).hex() for mean in means]
    listed = {name: codes[names.index(name)] for name in SHADES if name in names}
    return Owners([names[group] for group in groups], sure, listed)


def _medians(values: Floats, groups: NDArray[np.intp]) -> Floats:
    return np.array([np.median(values[groups == n], axis=0) for n in range(groups.max() + 1)])


def _group(lab: Floats, slack: float) -> _Grouping:
    """Join the two nearest groups until all differ. Begin with groups of near twins."""
    twins = _distances(lab, lab) < SAME_COLOUR / 3
    groups = np.unique(twins.argmax(1), return_inverse=True)[1]
    centres, sizes = _medians(lab, groups), np.bincount(groups)
    while len(centres) > 1:
        apart = _distances(centres, centres) + np.diag(np.full(len(centres), np.inf))
        kept, gone = sorted(divmod(int(apart.argmin()), len(centres)))
        if apart[kept, gone] > SAME_COLOUR * slack and len(centres) <= len(SHADES):
            break
        centres[kept] = np.average(centres[[kept, gone]], 0, sizes[[kept, gone]])
        sizes[kept] += sizes[gone]
        centres, sizes = np.delete(centres, gone, 0), np.delete(sizes, gone)
    groups = np.unique(_distances(lab, centres).argmin(1), return_inverse=True)[1]
    centres, sizes = _medians(lab, groups), np.bincount(groups)
    if len(centres) == 1:
        return _Grouping(groups, np.ones(len(lab), bool), 0)
    own, other = np.sort(_distances(lab, centres), axis=1)[:, :2].T
    # A group that is close to a larger one may be that player's markers in another light.
    apart = _distances(centres, centres)
    scatter = float(np.percentile(own, 80))
    limit = np.where(sizes <= 2, 1.6, 1.15) * SAME_COLOUR * slack + 2 * scatter
    shaded = ((apart < limit[:, None]) & (apart > 0) & (sizes >= sizes[:, None])).any(1)
    sure = (own < 0.5 * other) & (own < SAME_COLOUR * slack) & ~shaded[groups]
    shares = sizes / len(lab)
    variety = min(-float(shares @ np.log(shares)), np.log(6))
    return _Grouping(groups, sure, variety * float(sure.mean()) ** 2)


def _names(colours: Floats, sizes: NDArray[np.intp]) -> list[str]:
    """A different name for each colour. The larger group has the stronger claim to one."""
    lab = _lab(colours)
    shades = (np.frombuffer(bytes.fromhex(codes), np.uint8) for codes in SHADES.values())
    costs = np.array(
        [_distances(lab, _lab(each.reshape(-1, 3) / np.float32(255))).min(1) for each in shades]
    )
    chosen = lap.lapjv(costs.T * np.sqrt(sizes)[:, None], extend_cost=True)[1]
    return [list(SHADES)[index] for index in chosen]
