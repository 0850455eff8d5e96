"""Deals a new game."""

import random
from collections.abc import Sequence

from searchrisk._core.game.game import Game
from searchrisk._plumbing.decoding import convert
from searchrisk._plumbing.names import Names
from searchrisk.errors import InputError
from searchrisk.maps import Map, MapSpec, load_map
from searchrisk.positions.lineup import Lineup, make_lineup
from searchrisk.positions.sides import dealt_teams
from searchrisk.rules import Rules, RulesSpec, load_rules

COLOURS = ("red", "blue", "green", "yellow", "black", "pink", "orange", "white")
STARTS = Names("start", ("claim", "setup", "place"))


def deal_game(
    players: int | Sequence[str] | None,
    map_spec: MapSpec | None,
    rules_spec: RulesSpec,
    seed: int | None,
    start: str,
) -> tuple[Lineup, Game]:
    rules = load_rules(rules_spec)
    game_map = load_map(usual_map(rules) if map_spec is None else map_spec)
    chance = random.Random(convert(seed, int | None, "seed"))  # type: ignore[arg-type]
    if players is None:
        players = min(2 * rules.teams, len(COLOURS)) or (2 if rules.neutrals else 4)
    neutral = tuple(f"neutral {n + 1}" if n else "neutral" for n in range(rules.neutrals))
    names = _player_names(players) + neutral
    if len(names) + rules.blizzards > len(game_map.territories):
        raise InputError(
            f"{len(game_map.territories)} territories are too few for "
            f"{len(names)} players and {rules.blizzards} blizzards",
            "players",
        )
    blizzards = _pick_blizzards(game_map, rules.blizzards, chance)
    portals = _pick_portals(game_map, rules.portals, blizzards, chance)
    teams = dealt_teams(rules.teams, names, neutral)
    lineup = make_lineup(game_map, rules, names, neutral, blizzards, teams, (), portals)
    return lineup, Game.deal(lineup.packed, STARTS.index(start, "start"), chance.getrandbits(64))


def usual_map(rules: Rules) -> str:
    return "risiko" if rules.preset == "risiko" else "classic"


def _player_names(players: int | Sequence[str]) -> tuple[str, ...]:
    if not hasattr(players, "__index__"):
        return convert(players, tuple[str, ...], "players")
    if players not in range(2, len(COLOURS) + 1):
        raise InputError(f"a game has 2 to {len(COLOURS)} players, not {players}", "players")
    return COLOURS[:players]


def _pick_portals(
    game_map: Map, count: int, blizzards: Sequence[int], chance: random.Random
) -> tuple[int, ...]:
    """A portal beside another would add little, so those come last."""
    if not count:
        return ()
    free = sorted(set(range(len(game_map.territories))) - set(blizzards))
    if count > len(free):
        raise InputError(f"{count} portals, but {len(free)} open territories", "rules.portals")
    chance.shuffle(free)
    portals, beside = list[int](), set[int]()
    for _ in range(count):
        portals.append(portal := min(free, key=beside.__contains__))
        free.remove(portal)
        beside.update(game_map.borders[portal])
    return tuple(sorted(portals))


def _pick_blizzards(game_map: Map, count: int, chance: random.Random) -> tuple[int, ...]:
    """Blizzards never cut the rest of the map in two, or nobody could win it."""
    if not count:
        return ()
    remaining = set(range(len(game_map.territories)))
    candidates = sorted(remaining)
    chance.shuffle(candidates)
    blizzards: list[int] = []
    for candidate in candidates:
        if _hangs_together(game_map, remaining - {candidate}):
            remaining.remove(candidate)
            blizzards.append(candidate)
            if len(blizzards) == count:
                return tuple(sorted(blizzards))
    # One pass may skip a territory that could go later, so grow what stays instead.
    for root in candidates:
        if kept := _grow(game_map, root, len(candidates) - count, chance):
            return tuple(sorted(set(candidates) - kept))
    raise InputError(f"{count} blizzards would cut this map in two", "rules.blizzards")


def _grow(game_map: Map, root: int, size: int, chance: random.Random) -> set[int] | None:
    """A random region of that size, all within reach of `root`, if there is one."""
    region, edge, found = set[int](), [root], {root}
    while edge and len(region) < size:
        region.add(here := edge.pop(chance.randrange(len(edge))))
        edge += (there for there in game_map.borders[here] if there not in found)
        found.update(game_map.borders[here])
    return region if len(region) == size else None


def _hangs_together(game_map: Map, territories: set[int]) -> bool:
    reached = [max(territories, key=lambda index: len(game_map.borders[index]))]
    unreached = territories - {reached[0]}
    for here in reached:
        found = unreached.intersection(game_map.borders[here])
        unreached -= found
        reached += found
    return not unreached
