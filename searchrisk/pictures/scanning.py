"""Reads a board, step by step: find the numbers, keep the markers, place them, tell the owners."""

from collections.abc import Sequence

import numpy as np

from searchrisk.errors import InputError
from searchrisk.maps import Map
from searchrisk.pictures.decoding import decode_picture
from searchrisk.pictures.finding import FEWEST_MARKERS, Sighting, find_sightings
from searchrisk.pictures.frames import gaps, spacing
from searchrisk.pictures.matching import SURE, match_markers
from searchrisk.pictures.owners import find_owners
from searchrisk.pictures.reading import Marker, Reading
from searchrisk.pictures.sifting import Mask, sift
from searchrisk.positions.sheet import BLIZZARD, HIDDEN

OwnerOf = dict[int, tuple[str, bool]]  # by sighting, the owner and whether that is sure

GREYS = {"black", "grey", "white"}
SURE_NUMBER = 0.85
ODD_LOOK, FAINT = 2, 4  # the suspicion of a marker unlike the rest, and of a faint one


def read_board(data: bytes, maps: Sequence[Map], exact_maps: Sequence[Map] = ()) -> Reading:
    """With the map that fits best. `exact_maps` count only if drawn by their own coordinates."""
    pixels = decode_picture(data)
    height, width, _ = pixels.shape
    sightings = sorted(find_sightings(pixels), key=lambda each: (each.y, each.x))
    if len(sightings) < FEWEST_MARKERS:
        raise _no_board()
    usual, doubtful, spare = sift(sightings)
    if usual.sum() < FEWEST_MARKERS:
        raise _no_board()

    offered = usual | doubtful | spare
    board, placed, unseen = _place(sightings, usual, offered, maps, exact_maps)
    kept = [n for n in range(len(usual)) if usual[n] or n in placed or (doubtful[n] and not board)]
    owner_of, colours = _owners(sightings, kept)
    if board and len(kept) > len(placed):
        kept = sorted([*placed, *_strays(sightings, kept, list(placed), owner_of)])
        owner_of, colours = _owners(sightings, kept)
    is_lonely = len(colours) < 2 and all(sightings[n].kind != "fog" for n in kept)
    is_text = np.median([sightings[n].shape[0] for n in kept]) > 0.5 and set(colours) <= GREYS
    if (is_lonely or is_text) and not board:
        raise _no_board()
    known = {owner_of[n][0] for n in owner_of if usual[n]}
    markers = []
    for n in kept:
        seen = sightings[n]
        owner, clear = owner_of.get(n, (BLIZZARD if seen.kind == "blizzard" else HIDDEN, True))
        territory, certainty = placed.get(n, (None, 1))
        doubts = {
            "armies": seen.confidence < SURE_NUMBER
            or seen.number == 0
            or _is_cut(seen, width, height),
            "owner": not clear or is_lonely,
            "territory": certainty < SURE,
            "marker": not (usual[n] or (territory and owner in known)),
            "stray": board is not None and territory is None,
        }
        held_doubts = tuple(doubt for doubt, holds in doubts.items() if holds)
        markers.append(
            Marker(round(seen.x), round(seen.y), owner, seen.number, territory, held_doubts)
        )
    digit_height = round(float(np.median([sightings[n].height for n in kept])), 1)
    return Reading(width, height, digit_height, tuple(markers), colours, board, unseen)


def _place(
    sightings: Sequence[Sighting],
    usual: Mask,
    offered: Mask,
    maps: Sequence[Map],
    exact_maps: Sequence[Map],
) -> tuple[Map | None, dict[int, tuple[str, float]], dict[str, tuple[int, int]]]:
    """The map that fits best, each sighting's territory and certainty, and the unseen ones."""
    presence = np.array([each.presence for each in sightings])
    suspicion = (~usual * (ODD_LOOK + FAINT * (1 - presence)))[offered]
    points = np.array([complex(each.x, each.y) for each in sightings])[offered]
    fits = [
        (match, board)
        for board in dict.fromkeys([*maps, *exact_maps])
        if (match := match_markers(points, suspicion, board, redrawn=board in maps))
    ]
    if not fits:
        return None, {}, {}
    match, board = max(fits, key=lambda fit: fit[0].evidence)
    numbers, placed, unseen = np.flatnonzero(offered).tolist(), {}, {}
    for name, marker, certainty, spot in zip(board.territories, *match[:3], strict=True):
        if marker >= 0:
            placed[numbers[marker]] = name, certainty
        else:
            unseen[name] = round(spot.real), round(spot.imag)
    return board, placed, unseen


def _owners(sightings: Sequence[Sighting], kept: Sequence[int]) -> tuple[OwnerOf, dict[str, str]]:
    """The owners, and the colour of each."""
    held = [n for n in kept if sightings[n].kind == "number"]
    if not held:
        raise _no_board()
    names, sure, colours = find_owners(np.array([sightings[n].colours for n in held]))
    return dict(zip(held, zip(names, sure.tolist(), strict=True), strict=True)), colours


def _strays(
    sightings: Sequence[Sighting], kept: list[int], placed: list[int], owner_of: OwnerOf
) -> list[int]:
    """Of the markers on no territory, those that may be on one that the map lacks.

    They have a player's colour, are close to the board, and do not line up as a legend's do.
    """
    spots = np.array([complex(each.x, each.y) for each in sightings])
    players = {owner_of[n][0] for n in placed if n in owner_of}
    left = [n for n in kept if n not in placed and n in owner_of and owner_of[n][0] in players]
    offsets = spots[left, None] - spots[left]
    lined = np.minimum(abs(offsets.real), abs(offsets.imag)) < 0.2 * sightings[placed[0]].height
    close = gaps(spots[left], spots[placed]).min(1) < 1.5 * spacing(spots[placed])
    return [n for n, is_stray in zip(left, close & (lined.sum(1) == 1), strict=True) if is_stray]


def _is_cut(seen: Sighting, width: int, height: int) -> bool:
    """Whether the picture's edge may have taken a digit, or a part of one."""
    half_width = seen.height * (0.4 * len(str(seen.number or 0)) + 0.3)
    return (
        min(seen.x, width - seen.x) < half_width or min(seen.y, height - seen.y) < seen.height / 2
    )


def _no_board() -> InputError:
    return InputError(
        "the picture shows no board: expected markers in the players' colours, each with a number "
        "at least 8 pixels high",
        code="no_board",
    )
