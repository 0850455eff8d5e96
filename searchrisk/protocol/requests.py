"""What a request may ask. Each type reads one kind of request, and answers it."""

import inspect
from collections.abc import Iterable, Iterator, Mapping
from types import GenericAlias, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import msgspec

from searchrisk._plumbing.seeds import derived_seed
from searchrisk.advice import FULL_STRENGTH
from searchrisk.battles.exact import odds
from searchrisk.errors import InputError
from searchrisk.positions import Position
from searchrisk.protocol.players import Players
from searchrisk.protocol.shapes import (
    ODDS_FIELDS,
    ApplyReply,
    LegalMovesReply,
    MapJson,
    MoveJson,
    NewReply,
    PositionJson,
    ResultJson,
    RulesJson,
    VersionReply,
)
from searchrisk.search import Limits

USUAL_ASK = "move"

Reply = Mapping[str, Any]


class Request(msgspec.Struct, tag_field="ask", forbid_unknown_fields=True, kw_only=True):
    id: Any = None

    def answer(self, players: Players) -> Reply:
        raise NotImplementedError


class MoveRequest(Request, tag=USUAL_ASK):
    """Asks for the best move, or for a bot's."""

    position: PositionJson
    time: float | None = None
    depth: int | None = None
    nodes: int | None = None
    threads: int = 1
    exact: bool = False
    bot: str = FULL_STRENGTH
    seed: int | None = None
    compare: tuple[MoveJson | list[MoveJson], ...] = ()
    turn_time: float | None = None
    turn_nodes: int | None = None
    game: str | None = None

    def answer(self, players: Players) -> Reply:
        limits = Limits(
            self.time, self.depth, self.nodes, self.threads, self.turn_time, self.turn_nodes
        )
        position = Position.from_dict(self.position)
        if limits.is_by_turn or (self.game is not None and not (self.exact or self.compare)):
            if self.exact or self.compare:
                raise InputError("a budget for the turn does not go with `exact` or `compare`")
            return players.play(position, self.bot, self.seed, limits, self.game)
        options = {"exact": self.exact, "compare": self.compare}
        return players.advise(position, self.bot, self.seed, limits, **options)


class NewRequest(Request, tag="new"):
    """Asks for a new deal."""

    players: int | list[str] | None = None
    map: MapJson = None
    rules: RulesJson = "classic"
    seed: int | None = None
    start: str = "place"
    teams: list[list[str]] | None = None
    truces: list[list[str]] | None = None
    portals: list[str] | None = None

    def answer(self, players: Players) -> Reply:
        position = Position.new(
            self.players,
            self.map,
            self.rules,
            self.seed,
            self.start,
            teams=self.teams,
            truces=self.truces,
            portals=self.portals,
        )
        return NewReply(position=position.to_dict())


class ViewRequest(Request, tag="view"):
    """Asks for what a player, by default the mover, may be shown of a position."""

    position: PositionJson
    player: str | None = None

    def answer(self, players: Players) -> Reply:
        position = Position.from_dict(self.position)
        return NewReply(position=position.seen_by(self.player or position.to_move).to_dict())


class LegalMovesRequest(Request, tag="legal_moves"):
    """Asks for every legal move."""

    position: PositionJson

    def answer(self, players: Players) -> Reply:
        return LegalMovesReply(moves=Position.from_dict(self.position).legal_moves())


class ApplyRequest(Request, tag="apply"):
    """Asks for the position after a move. Luck that is not given is drawn."""

    position: PositionJson
    move: MoveJson
    result: ResultJson = None
    card: str | None = None
    seed: int | None = None

    def answer(self, players: Players) -> Reply:
        before = Position.from_dict(self.position)
        given = {"result": self.result, "card": self.card}
        if luck := {name: value for name, value in given.items() if value is not None}:
            after = before.replay(self.move, **luck)
        else:
            after, luck = before.showing(self.move).play(self.move, self._chance(before))
        reply = ApplyReply(position=after.to_dict())
        if after.phase == "over":
            reply["ranking"] = after.ranking
        return {**reply, **luck}

    def _chance(self, position: Position) -> Any:
        """The position counts too, or a game that sends one seed would always roll the same."""
        if self.seed is None:
            return None
        import numpy as np

        known = position.seen_by(position.to_move) if position.rules.fog else position
        return np.random.default_rng(derived_seed(self.seed, known.game.key))


class VersionRequest(Request, tag="version"):
    """Asks for the engine's version."""

    def answer(self, players: Players) -> Reply:
        from searchrisk._plumbing.release import version

        return VersionReply(version=version())


def _answer_odds(request: Request, players: Players) -> Reply:
    arguments = msgspec.structs.asdict(request)
    del arguments["id"]
    found = odds(**arguments)
    endings = [ending._asdict() for ending in found.endings]
    return {name: getattr(found, name) for name in ODDS_FIELDS} | {"endings": endings}


def _odds_fields() -> Iterator[tuple[str, Any] | tuple[str, Any, Any]]:
    hints = get_type_hints(odds, include_extras=True)
    for name, parameter in inspect.signature(odds).parameters.items():
        field = name, _with_lists(hints[name])
        yield field if parameter.default is parameter.empty else (*field, parameter.default)


def _with_lists(hint: Any) -> Any:
    """JSON's only iterable is a list."""
    if get_origin(hint) in (Union, UnionType):
        return Union[tuple(map(_with_lists, get_args(hint)))]  # noqa: UP007
    return GenericAlias(list, get_args(hint)) if get_origin(hint) is Iterable else hint


OddsRequest = msgspec.defstruct(
    "OddsRequest",
    _odds_fields(),
    bases=(Request,),
    tag="odds",
    namespace={"__doc__": "Asks for the exact odds of an attack.", "answer": _answer_odds},
)

REQUESTS: dict[str, type[Request]] = {
    str(kind.__struct_config__.tag): kind for kind in Request.__subclasses__()
}
