"""What a game is set up from: maps, rules, bots and colours."""

from searchrisk.battles.dice import Dice
from searchrisk.drawing.palette import land_colours, player_styles
from searchrisk.errors import InputError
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

# On a phone the board is square, and the built-in worlds nearly so.
NARROW_HEIGHT, NARROW_WORLD_HEIGHT = 1000.0, 900.0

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


def with_preset(rules: str | Json, preset: str) -> Json:
    """The user's own options go on under another preset, but for those that it has `replaced`."""
    own, chosen, usual = load_rules(rules), load_rules(preset), PRESETS["classic"]
    kept: Json = {"preset": preset}
    replaced = []
    for name, option in OPTIONS.items():
        value = getattr(own, name)
        if value in (getattr(PRESETS[own.preset], name), getattr(chosen, name)):
            continue
        if getattr(chosen, name) == getattr(usual, name) and _is_sound(kept | {name: value}):
            kept[name] = value
        else:
            replaced.append(option.title)
    return {"rules": load_rules(kept).to_json(), "replaced": replaced}


def _is_sound(rules: Json) -> bool:
    try:
        load_rules(rules)
    except InputError:
        return False
    return True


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
    """How to draw a map, and the players on it."""
    board, styles = sent_map(map), player_styles(players, neutral)
    narrow_height = NARROW_WORLD_HEIGHT if board.name else NARROW_HEIGHT
    size = WIDTH, narrow_height if is_narrow else HEIGHT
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
