"""The public face of a position."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import msgspec

from searchrisk._core.game.board import NOBODY
from searchrisk._core.game.game import Game, Objection
from searchrisk._plumbing.decoding import convert
from searchrisk._plumbing.files import write_file
from searchrisk._plumbing.names import quote
from searchrisk.errors import IllegalMoveError, InputError
from searchrisk.maps import Map, MapSpec
from searchrisk.positions.cards import UNKNOWN_CARD, CoreCard, read_card, write_card
from searchrisk.positions.dealing import deal_game
from searchrisk.positions.fog import write_fog
from searchrisk.positions.lineup import Lineup
from searchrisk.positions.loading import load_fields, parse_fields
from searchrisk.positions.missions import NO_MISSION, write_mission
from searchrisk.positions.moves import (
    ATTACK,
    TRADE,
    CoreMove,
    Move,
    parse_move,
    show_traded_cards,
    write_move,
)
from searchrisk.positions.reading import PHASES, given_fields, read_position
from searchrisk.positions.sheet import write_sheet
from searchrisk.rules import Count, Rules, RulesSpec

if TYPE_CHECKING:
    import numpy as np

MOST_LISTED_MOVES = 2_000_000


class Survivors(msgspec.Struct, forbid_unknown_fields=True):
    stack: Count = msgspec.field(name="from")
    defenders: Count = msgspec.field(name="to")


class Position:
    """One moment of a game. It never changes: a move gives a new position.

    `lineup` and `game` are the numbered forms that the rest of the package hands to the core.
    """

    __slots__ = ("_spellings", "game", "lineup")

    def __init__(
        self, lineup: Lineup, game: Game, spellings: Mapping[CoreCard, str] | None = None
    ) -> None:
        self.lineup = lineup
        self.game = game
        self._spellings = spellings or {}

    @classmethod
    def new(
        cls,
        players: int | Sequence[str] | None = None,
        map: MapSpec | None = None,
        rules: RulesSpec = "classic",
        seed: int | None = None,
        start: str = "place",
        *,
        teams: Sequence[Sequence[str]] | None = None,
        truces: Sequence[Sequence[str]] | None = None,
        portals: Sequence[str] | None = None,
    ) -> "Position":
        """A random deal. `start` may be 'setup' or 'claim', to leave those to the players.

        `teams` and `portals` take the place of those that the rules would deal.
        """
        dealt = cls(*deal_game(players, map, rules, seed, start))
        named = given_fields({"teams": teams, "truces": truces, "portals": portals})
        return cls.from_dict(dealt.to_dict() | named) if named else dealt

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], folder: Path | None = Path()) -> "Position":
        """A map's path is relative to `folder`; with `folder=None`, paths are refused."""
        return cls(*read_position(data, folder))

    @classmethod
    def load(cls, path: str | os.PathLike[str], **fields: Any) -> "Position":
        """The position in a JSON file, or a sheet saved as CSV or as a workbook.

        `fields`, such as `to_move` or `cards`, complete a sheet or replace the JSON's own.
        """
        return cls.from_dict(load_fields(path, fields), Path(path).parent)

    @classmethod
    def from_text(cls, text: str, **fields: Any) -> "Position":
        """Like `load`. Neither the text nor the fields can make it read a file."""
        return cls.from_dict(parse_fields(text, fields), None)

    def to_sheet(self) -> str:
        """The board as CSV. It leaves out the turn, the cards and the rules."""
        return write_sheet(self.map, self.to_dict())

    def to_svg(self, move: Mapping[str, Any] | None = None) -> str:
        """A picture of the position, with the move marked on it."""
        from searchrisk.drawing import position_svg

        return position_svg(self, move)

    _repr_svg_ = to_svg

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes JSON, replacing the file in one step if it exists."""
        text = msgspec.json.format(msgspec.json.encode(self.to_dict()))
        write_file(path, text + b"\n", overwrite=True)

    def to_dict(self) -> dict[str, Any]:
        game, names, players = self.game, self.map.territories, self.players
        data: dict[str, Any] = {
            "map": self.map.name or self.map.to_dict(),
            "rules": self.rules.to_json(),
            "players": list(players),
            "to_move": self.to_move,
            "phase": self.phase,
            "territories": self.territories,
            "cards": {player: self._write_hand(seat) for seat, player in enumerate(players)},
            "sets_traded": self._write_sets(),
            "conquered": game.conquered,
            "card_bonus_taken": game.card_bonus_taken,
            "round": game.round,
        }
        if self.phase in ("setup", "place") and not game.is_foreign_view:
            data["to_place"] = game.to_place
        elif self.phase == "occupy":
            data["occupy"] = self.occupy
            data |= {"to_place": game.to_place} if game.to_place else {}
        elif self.phase == "over":
            data["winner"] = self.winner
        optional: dict[str, Any] = {
            "neutral": list(self.lineup.neutral),
            "blizzards": [names[index] for index in self.lineup.blizzards],
            "capitals": self.capitals,
            "missions": self.missions,
            "revealed": list(self.revealed),
            "moved": {names[index]: count for index, count in enumerate(game.moved) if count},
            "fortified": game.fortified,
            "teams": self.teams,
            "truces": self.truces,
            "portals": self.portals,
            "taken": self.taken,
            "place_for": self.place_for if game.placing_for != game.mover else None,
        }
        if self.rules.fog:
            optional |= write_fog(self.lineup, game)
        return data | {field: value for field, value in optional.items() if value}

    @property
    def map(self) -> Map:
        return self.lineup.map

    @property
    def rules(self) -> Rules:
        return self.lineup.rules

    @property
    def players(self) -> tuple[str, ...]:
        """In turn order, with any neutral ones."""
        return self.lineup.players

    @property
    def to_move(self) -> str:
        return self.lineup.players[self.game.mover]

    @property
    def phase(self) -> str:
        return PHASES.names[self.game.phase]

    @property
    def to_place(self) -> int:
        return self.game.to_place

    @property
    def round(self) -> int:
        return self.game.round

    @property
    def winner(self) -> str | None:
        """None while the game goes on, and when it has passed the round limit."""
        return None if self.game.winner is None else self.players[self.game.winner]

    @property
    def winners(self) -> list[str]:
        """The winner with any teammates, even those who are out."""
        return [] if self.winner is None else self.team_of(self.winner)

    @property
    def ranking(self) -> list[str]:
        """The players, best first: the winner, then as the rule `rank_by` says."""
        return [self.players[seat] for seat in self.game.ranking]

    @property
    def territories(self) -> dict[str, dict[str, Any]]:
        """The `owner` and `armies` of each territory that is held, and not hidden."""
        players = self.players
        return {
            name: {"owner": players[owner], "armies": armies}
            for name, owner, armies in zip(
                self.map.territories, self.game.owners, self.game.armies, strict=True
            )
            if owner != NOBODY
        }

    @property
    def cards(self) -> dict[str, list[str]]:
        """Each player's hand. A card that is not known is 'unknown'."""
        return {
            player: [write_card(self.map, card) for card in sorted(self.game.hand(seat).values())]
            for seat, player in enumerate(self.players)
        }

    @property
    def sets_traded(self) -> int:
        return self.game.sets_traded

    @property
    def capitals(self) -> dict[str, str]:
        """The territory that each player chose, whoever holds it now."""
        chosen = zip(self.players, self.game.capitals, strict=True)
        return {player: self.map.territories[index] for player, index in chosen if index >= 0}

    @property
    def missions(self) -> dict[str, dict[str, Any]]:
        """Those that are known."""
        return {
            player: write_mission(self.map, self.players, mission)
            for player, mission in zip(self.players, self.game.missions, strict=True)
            if mission[0] != NO_MISSION
        }

    @property
    def revealed(self) -> tuple[str, ...]:
        """The players whose cards and mission are no secret."""
        seats = self.game.revealed
        return tuple(player for seat, player in enumerate(self.players) if seats >> seat & 1)

    @property
    def teams(self) -> list[list[str]]:
        return self.lineup.named(self.lineup.teams)

    @property
    def truces(self) -> list[list[str]]:
        return self.lineup.named(self.lineup.truces)

    @property
    def portals(self) -> list[str]:
        return [self.map.territories[index] for index in self.lineup.portals]

    @property
    def taken(self) -> list[str]:
        """Under the trench rule, the conquests of this turn, which cannot attack."""
        return [self.map.territories[index] for index in self.game.taken]

    @property
    def place_for(self) -> str:
        """Whose armies are in hand: the mover's, or in set-up perhaps a neutral's."""
        return self.players[self.game.placing_for]

    @property
    def hidden(self) -> list[str]:
        """The territories that this view does not show."""
        return [self.map.territories[index] for index in self.game.hidden]

    @property
    def totals(self) -> dict[str, dict[str, int]]:
        """Under fog, the `territories` and `armies` of the players for whom they are known."""
        return dict(write_fog(self.lineup, self.game)["totals"])

    @property
    def viewer(self) -> str | None:
        """Whose view this is; None if nothing is hidden."""
        return None if self.game.viewer is None else self.players[self.game.viewer]

    @property
    def living(self) -> list[str]:
        """The players who are not out, whether or not the fog hides them."""
        return [self.players[seat] for seat in self.game.living]

    @property
    def occupy(self) -> dict[str, Any] | None:
        """In the occupy phase: `from`, `to`, and `min`, the fewest armies that move in."""
        if self.phase != "occupy":
            return None
        (source, target, least), names = self.game.occupy, self.map.territories
        return {"from": names[source], "to": names[target], "min": least}

    def team_of(self, player: str) -> list[str]:
        """Those who win with the player, in turn order, the player included."""
        team = self.lineup.team_of(self.lineup.player_names.index(player, "player"))
        return [self.players[seat] for seat in team]

    def income(self, player: str) -> int:
        """The armies that the player would get for the board as it stands, without cards.

        In a view, a foe's is an estimate.
        """
        seat = self.lineup.player_names.index(player, "player")
        earns = seat in self.game.living and self.players[seat] not in self.lineup.neutral
        earns &= self.phase != "claim" or seat in self.game.owners
        return self.game.incomes[seat] if earns else 0

    def neighbours(self, territory: str) -> list[str]:
        """Where armies can go from the territory: through portals too, but into no blizzard."""
        source, closed = (
            self.map.territory_names.index(territory, "territory"),
            self.lineup.blizzards,
        )
        targets = () if source in closed else self.lineup.borders[source]
        return [self.map.territories[target] for target in targets if target not in closed]

    def seen_by(self, player: str) -> "Position":
        """The position without the others' unrevealed cards and missions, or what fog hides."""
        return with_game(self, self.game.seen_by(self.lineup.player_names.index(player, "player")))

    def legal_moves(self) -> list[Move]:
        """Every legal move, with each number of armies. An attack is listed once, to the end."""
        refuse_foreign_view(self)
        options = self.game.options()
        if sum(most - least + 1 for *_, least, most in options) > MOST_LISTED_MOVES:
            raise InputError(f"the position has more than {MOST_LISTED_MOVES:,} legal moves")
        moves = []
        for kind, source, target, least, most in options:
            moves.append(move := self.write_move((kind, source, target, least)))
            moves += ({**move, "armies": armies} for armies in range(least + 1, most + 1))
        return moves

    def outcomes(self, move: Mapping[str, Any]) -> list[tuple[float, "Position"]]:
        """Every (probability, position) that the move can lead to. A card earned stays unknown."""
        core_move = read_move(self, move)
        try:
            return [
                (chance, with_game(self, game)) for chance, game in self.game.outcomes(core_move)
            ]
        except Objection as objection:
            self._refuse(core_move, objection)

    def apply(
        self, move: Mapping[str, Any], rng: "np.random.Generator | None" = None
    ) -> "Position":
        """The position after the move, with dice and cards from `rng`."""
        return with_game(self, self._play(read_move(self, move), rng)[0])

    def play(
        self, move: Mapping[str, Any], rng: "np.random.Generator | None" = None
    ) -> tuple["Position", dict[str, Any]]:
        """Like `apply`, but also returns the luck, as the keywords of `replay`."""
        core_move = read_move(self, move)
        game, luck = self._play(core_move, rng)
        return with_game(self, game), write_luck(self, core_move, *luck)

    def replay(
        self,
        move: Mapping[str, Any],
        result: Mapping[str, int] | None = None,
        card: str | None = None,
    ) -> "Position":
        """The position after a move whose luck is known.

        An attack needs `result`, the armies left on each side: `{"from": 5, "to": 0}`.
        `card` is the one earned by a move that ends the turn; left out, it stays unknown.
        A trade may name cards that the hand holds as unknown ones.
        """
        before = self.showing(move)
        core_move = read_move(before, move)
        left = convert(result, Survivors, "result") if core_move[0] == ATTACK else Survivors(0, 0)
        drawn = None if card is None else read_card(self.map, card, "card")
        try:
            return with_game(self, before.game.replay(core_move, left.stack, left.defenders, drawn))
        except Objection as objection:
            self._refuse(core_move, objection)

    def showing(self, move: Mapping[str, Any]) -> "Position":
        """The position with the unknown cards turned up that `move`, if it is a trade, names."""
        game = show_traded_cards(self.lineup.map, self.game, move)
        return self if game is self.game else with_game(self, game)

    def legal_move(self, move: Mapping[str, Any]) -> CoreMove:
        """Like `read_move`, but refuses a move that the rules forbid."""
        core_move = read_move(self, move)
        try:
            self.game.check(core_move)
        except Objection as objection:
            self._refuse(core_move, objection)
        return core_move

    def write_move(self, move: CoreMove) -> Move:
        return write_move(self.lineup.map, self.game, move, self._spellings)

    def _play(
        self, move: CoreMove, rng: "np.random.Generator | None"
    ) -> tuple[Game, tuple[int, int, CoreCard | None]]:
        try:
            seed = int.from_bytes(os.urandom(8)) if rng is None else int(rng.random() * 2**53)
        except (AttributeError, TypeError):
            raise InputError(f"expected a numpy Generator, got {quote(rng)}", "rng") from None
        try:
            return self.game.play(move, seed)
        except Objection as objection:
            self._refuse(move, objection)

    def _refuse(self, move: CoreMove, objection: Objection) -> NoReturn:
        kind, source, target, armies = move
        names = self.map.territories
        reason = str(objection).format(
            mover=self.to_move,
            phase=self.phase,
            source="" if kind == TRADE else names[source],
            target="" if kind == TRADE else names[target],
            armies=armies,
            to_place=self.to_place,
            placing_for=self.place_for,
            occupy_min=self.game.occupy[2],
        )
        raise IllegalMoveError(f"illegal move: {reason}") from None

    def _write_sets(self) -> int | dict[str, int]:
        if self.rules.sets_rise == "together":
            return self.game.sets_traded
        return dict(zip(self.players, self.game.own_sets, strict=True))

    def _write_hand(self, seat: int) -> int | list[str]:
        cards = sorted(self.game.hand(seat).values())
        if cards and set(cards) == {UNKNOWN_CARD}:
            return len(cards)
        return [self._spellings.get(card) or write_card(self.map, card) for card in cards]

    def _identity(self) -> tuple[object, ...]:
        game = self.game
        fog = game.viewer, game.hidden, game.totals
        return game.key, self.lineup.identity, game.revealed, game.missions, fog

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self.game.key)

    def __reduce__(self) -> tuple[Any, ...]:
        return Position.from_dict, (self.to_dict(),)

    def __repr__(self) -> str:
        return f"Position.from_dict({self.to_dict()!r})"


# The rest of the package passes between a position and the core with these.


def refuse_foreign_view(position: Position) -> None:
    if position.game.is_foreign_view and position.phase != "over":
        raise InputError(
            f"this is what {quote(position.viewer)} sees, "
            f"which does not tell the moves of {quote(position.to_move)}",
            "viewer",
        )


def read_move(position: Position, move: Mapping[str, Any]) -> CoreMove:
    refuse_foreign_view(position)
    return parse_move(position.lineup.map, position.game, move)


def write_luck(
    position: Position, move: CoreMove, stack: int, defenders: int, card: CoreCard | None
) -> dict[str, Any]:
    if move[0] == ATTACK:
        return {"result": {"from": stack, "to": defenders}}
    return {} if card is None else {"card": write_card(position.map, card)}


def with_game(position: Position, game: Game) -> Position:
    return Position(position.lineup, game, position._spellings)


def ending_truce(before: Position, move: Mapping[str, Any], after: Position) -> Position:
    """`after`, without the truce that the move has broken, if it has."""
    if not before.lineup.truces or move["type"] != "attack":
        return after
    sides = {before.to_move, before.territories.get(move["to"], {}).get("owner")}
    kept = [pair for pair in after.truces if set(pair) != sides]
    return after if kept == after.truces else Position.from_dict(after.to_dict() | {"truces": kept})


def respell(position: Position, move: Mapping[str, Any]) -> Move:
    """The same move with the map's own names."""
    written = position.write_move(read_move(position, move))
    if "bonus" in move:
        written["bonus"] = position.map.territory_names.match(move["bonus"])
    return written
