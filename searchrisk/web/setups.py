"""What a game is set up from: maps, rules, bots and colours."""

from searchrisk.battles.dice import Dice
from searchrisk.drawing.palette import land_colours, player_styles
from searchrisk.fuzzy import PERSONALITIES
from searchrisk.fuzzy.loading import describe_personality
from searchrisk.generate import composing, sketching
from searchrisk.maps import BUILT_IN
from searchrisk.maps.layout import HEIGHT, WIDTH, layout, outline_layout, spacing
from searchrisk.positions import Position
from searchrisk.positions.dealing import COLOURS
from searchrisk.positions.reading import Players, Territories
from searchrisk.rules import DEAL_OPTIONS, OPTIONS, PRESETS, load_rules
from searchrisk.search import LEVELS
from searchrisk.web.scenes import Json, scene, sent_map

NARROW_HEIGHT = 1000.0  # on a phone the board is square

Groups = tuple[Players, ...]


def catalog() -> Json:
    return {
        "maps": BUILT_IN,
        "presets": PRESETS,
        "options": OPTIONS,
        "deal_options": DEAL_OPTIONS,
        "dice_options": Dice._fields,
        "names": COLOURS,
        "levels": list(LEVELS),
        "puzzle_themes": list(sketching.THEMES),
        "puzzle_levels": list(composing.LEVELS),
        "personalities": {name: describe_personality(name) for name in PERSONALITIES},
    }


def dealt(
    players: list[str],
    map: str | Json,
    rules: str | Json,
    start: str,
    teams: Groups,
    truces: Groups,
    portals: Territories = (),
) -> Position:
    return Position.new(
        players,
        sent_map(map),
        load_rules(rules),
        start=start,
        teams=teams or None,
        truces=truces or None,
        portals=portals or None,
    )


def deal(
    players: list[str],
    map: str | Json,
    rules: str | Json,
    teams: Groups = (),
    truces: Groups = (),
    portals: Territories = (),
) -> Json:
    return scene(dealt(players, map, rules, "place", teams, truces, portals))


def table(
    map: str | Json, players: Players, neutral: Players = (), is_narrow: bool = False
) -> Json:
    """How to draw a map, and the players on it. The built-in worlds have only one shape."""
    board, styles = sent_map(map), player_styles(players, neutral)
    size = WIDTH, NARROW_HEIGHT if is_narrow and not board.name else HEIGHT
    return {
        "name": board.name,
        "size": size,
        "territories": board.territories,
        "continents": board.continents,
        "borders": board.borders,
        "centres": layout(board, *size, roomy=True),
        "outlines": outline_layout(board, *size),
        "spacing": spacing(board, *size),
        "styles": [styles[player]._asdict() for player in players],
        "tints": land_colours(board),
    }
