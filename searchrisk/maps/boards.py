"""The built-in boards."""

from typing import Any

# Each continent's bonus, and its territories' centres on a world map of 1000 by 600.
_CONTINENTS = {
    "North America": (
        5,
        {
            "Alaska": (55, 95),
            "Alberta": (135, 160),
            "Central America": (170, 305),
            "Eastern United States": (235, 245),
            "Greenland": (345, 55),
            "Northwest Territory": (155, 90),
            "Ontario": (215, 160),
            "Quebec": (295, 165),
            "Western United States": (140, 235),
        },
    ),
    "South America": (
        2,
        {
            "Argentina": (270, 520),
            "Brazil": (330, 420),
            "Peru": (245, 440),
            "Venezuela": (245, 355),
        },
    ),
    "Europe": (
        5,
        {
            "Great Britain": (410, 190),
            "Iceland": (425, 110),
            "Northern Europe": (500, 195),
            "Scandinavia": (515, 100),
            "Southern Europe": (515, 270),
            "Ukraine": (595, 160),
            "Western Europe": (425, 275),
        },
    ),
    "Africa": (
        3,
        {
            "Congo": (540, 455),
            "East Africa": (605, 420),
            "Egypt": (540, 345),
            "Madagascar": (640, 530),
            "North Africa": (455, 375),
            "South Africa": (545, 545),
        },
    ),
    "Asia": (
        7,
        {
            "Afghanistan": (675, 235),
            "China": (785, 270),
            "India": (725, 330),
            "Irkutsk": (830, 135),
            "Japan": (930, 215),
            "Kamchatka": (925, 80),
            "Middle East": (625, 310),
            "Mongolia": (840, 205),
            "Siam": (810, 350),
            "Siberia": (755, 95),
            "Ural": (685, 140),
            "Yakutsk": (840, 60),
        },
    ),
    "Australia": (
        2,
        {
            "Eastern Australia": (935, 530),
            "Indonesia": (815, 445),
            "New Guinea": (915, 425),
            "Western Australia": (840, 540),
        },
    ),
}

# Each two-way border stands once.
_BORDERS = {
    "Alaska": ["Alberta", "Kamchatka", "Northwest Territory"],
    "Alberta": ["Northwest Territory", "Ontario", "Western United States"],
    "Central America": ["Eastern United States", "Venezuela", "Western United States"],
    "Eastern United States": ["Ontario", "Quebec", "Western United States"],
    "Greenland": ["Iceland", "Northwest Territory", "Ontario", "Quebec"],
    "Northwest Territory": ["Ontario"],
    "Ontario": ["Quebec", "Western United States"],
    "Argentina": ["Brazil", "Peru"],
    "Brazil": ["North Africa", "Peru", "Venezuela"],
    "Peru": ["Venezuela"],
    "Great Britain": ["Iceland", "Northern Europe", "Scandinavia", "Western Europe"],
    "Iceland": ["Scandinavia"],
    "Northern Europe": ["Scandinavia", "Southern Europe", "Ukraine", "Western Europe"],
    "Scandinavia": ["Ukraine"],
    "Southern Europe": ["Egypt", "Middle East", "North Africa", "Ukraine", "Western Europe"],
    "Ukraine": ["Afghanistan", "Middle East", "Ural"],
    "Western Europe": ["North Africa"],
    "Congo": ["East Africa", "North Africa", "South Africa"],
    "East Africa": ["Egypt", "Madagascar", "Middle East", "North Africa", "South Africa"],
    "Egypt": ["Middle East", "North Africa"],
    "Madagascar": ["South Africa"],
    "Afghanistan": ["China", "India", "Middle East", "Ural"],
    "China": ["India", "Mongolia", "Siam", "Siberia", "Ural"],
    "India": ["Middle East", "Siam"],
    "Irkutsk": ["Kamchatka", "Mongolia", "Siberia", "Yakutsk"],
    "Japan": ["Kamchatka", "Mongolia"],
    "Kamchatka": ["Mongolia", "Yakutsk"],
    "Mongolia": ["Siberia"],
    "Siam": ["Indonesia"],
    "Siberia": ["Ural", "Yakutsk"],
    "Eastern Australia": ["New Guinea", "Western Australia"],
    "Indonesia": ["New Guinea", "Western Australia"],
    "New Guinea": ["Western Australia"],
}

_CLASSIC = frozenset(frozenset((a, b)) for a, others in _BORDERS.items() for b in others)
_RISIKO_CHANGES = [
    ("East Africa", "Middle East"),
    ("Afghanistan", "India"),
    ("China", "Middle East"),
]
_BOARDS = {"classic": _CLASSIC, "risiko": _CLASSIC ^ set(map(frozenset, _RISIKO_CHANGES))}

BUILT_IN = tuple(_BOARDS)


def inline_board(name: str) -> dict[str, Any]:
    centres = {t: centre for _, members in _CONTINENTS.values() for t, centre in members.items()}
    borders: dict[str, list[str]] = {territory: [] for territory in centres}
    for a, b in _BOARDS[name]:
        borders[a].append(b)
        borders[b].append(a)
    continents = {
        continent: {"bonus": bonus, "territories": list(members)}
        for continent, (bonus, members) in _CONTINENTS.items()
    }
    return {"continents": continents, "borders": borders, "coordinates": centres}
