"""What the positions of one game share: the map, the rules and who sits where."""

from collections.abc import Sequence

import cachetools.func

from searchrisk._core.game.board import MAX_PLAYERS, PackedBoard, with_portals
from searchrisk._plumbing.names import LONGEST_NAME, Names, quote
from searchrisk.errors import InputError
from searchrisk.maps import Map
from searchrisk.positions.missions import mission_deck
from searchrisk.positions.sides import Groups, check_sides, team_of
from searchrisk.rules import Rules


class Lineup:
    """`players` includes the neutral ones. Get one from `make_lineup`.

    `teams` and `truces` hold seats. `borders` are the map's with those of the portals.
    """

    def __init__(
        self,
        game_map: Map,
        rules: Rules,
        players: tuple[str, ...],
        neutral: tuple[str, ...],
        blizzards: tuple[int, ...],
        teams: Groups = (),
        truces: Groups = (),
        portals: tuple[int, ...] = (),
    ) -> None:
        _check_players(players, neutral)
        check_sides(players, neutral, teams, truces)
        _check_portals(game_map, portals, blizzards)
        if rules.neutral_batch and not neutral:
            raise InputError("it has no effect unless a player is neutral", "rules.neutral_batch")
        playable = len(game_map.territories) - len(blizzards)
        if playable < len(players) - len(neutral):
            raise InputError(f"{playable} open territories are too few for these players", "map")
        if (goal := rules.territories_to_win(playable)) > playable:
            raise InputError(
                f"{goal} territories, but the map has {playable} to hold", "rules.goal"
            )
        foes = len(players) - len(neutral) - max(map(len, teams), default=1)
        if (rules.capitals_to_win or 0) > foes:
            raise InputError(
                f"{rules.capitals_to_win} of the others' capitals, but they have {foes}",
                "rules.goal",
            )
        self.map = game_map
        self.rules = rules
        self.players = players
        self.neutral = neutral
        self.blizzards = blizzards
        self.teams = teams
        self.truces = truces
        self.portals = portals
        self.borders = with_portals(game_map.borders, portals)
        self.player_names = Names("player", players)
        self.identity = (game_map, rules, players, neutral, blizzards, teams, truces, portals)
        seats = [players.index(name) for name in neutral]
        deck = mission_deck(game_map, rules, blizzards) if rules.goal == "missions" else None
        for dice in rules.dice(), rules.dice(in_capital=True):
            dice.model()  # it refuses dice that allow no game
        try:
            if len(game_map.borders) != len(game_map.territories):
                raise ValueError("each territory needs its list of borders")
            self.packed = PackedBoard(
                game_map, rules, len(players), seats, blizzards, deck, teams, truces, portals
            )
        except ValueError as error:  # from a Map that no reader made
            raise InputError(f"{error}", "map") from None

    def team_of(self, seat: int) -> tuple[int, ...]:
        """The seats that win with this one, itself included."""
        return team_of(self.teams, seat)

    def named(self, groups: Groups) -> list[list[str]]:
        return [[self.players[seat] for seat in group] for group in groups]


# The protocol sends the same lineup with every request.
make_lineup = cachetools.func.lru_cache(maxsize=64)(Lineup)


def _check_players(players: Sequence[str], neutral: Sequence[str]) -> None:
    if not 2 <= len(players) <= MAX_PLAYERS:
        raise InputError(f"a game has 2 to {MAX_PLAYERS} players, not {len(players)}", "players")
    if len(players) - len(neutral) < 2:
        raise InputError("at least two players must not be neutral", "neutral")
    for name in players:
        if not name.strip() or len(name) > LONGEST_NAME:
            raise InputError(f"a name has 1 to {LONGEST_NAME} characters: {quote(name)}", "players")
        if any("\ud800" <= letter <= "\udfff" for letter in name):
            raise InputError(f"{quote(name)} is not valid Unicode", "players")
        if players.count(name) > 1:
            raise InputError(f"{quote(name)} is listed twice", "players")


def _check_portals(game_map: Map, portals: Sequence[int], blizzards: Sequence[int]) -> None:
    if len(portals) == 1:
        raise InputError("one portal would lead nowhere; list two or more", "portals")
    for index in set(portals).intersection(blizzards):
        raise InputError(f"{quote(game_map.territories[index])} is a blizzard", "portals")
