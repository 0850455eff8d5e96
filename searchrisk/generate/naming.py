"""Invented place names."""

import itertools
import random

_STARTS = (
    "Alder Amber Ash Birch Black Briar Cinder Clay Cold Copper Crow Dun Elder Ember Fair Fern "
    "Flint Fox Frost Gold Grey Hazel High Iron Lark Marsh Mist Oak Pine Raven Red Rush Salt "
    "Silver Stone Storm Thorn White Willow Wolf"
)
_TERRITORY_ENDS = (
    "bay bourne bridge brook cliff combe crest dale fell field ford gate glen haven heath holm "
    "hurst mere moor mouth peak ridge shore vale wick wood"
)
_ROOTS = "Ald Bel Cor Dal Esk Fen Gal Hald Ist Jor Kel Lum Mor Nev Ost Pel Quen Ros Syl Tav Ulm Ver"
_CONTINENT_ENDS = "andia aria emia ica ora ovia"


def territory_names(count: int, rng: random.Random) -> list[str]:
    return _names(_STARTS, _TERRITORY_ENDS, count, rng)


def continent_names(count: int, rng: random.Random) -> list[str]:
    return _names(_ROOTS, _CONTINENT_ENDS, count, rng)


def _names(starts: str, ends: str, count: int, rng: random.Random) -> list[str]:
    """All different; no start is used again until each has been used."""
    firsts = sorted(starts.split(), key=lambda _: rng.random())
    lasts = {first: sorted(ends.split(), key=lambda _: rng.random()) for first in firsts}
    return [
        first + lasts[first].pop() for first in itertools.islice(itertools.cycle(firsts), count)
    ]
