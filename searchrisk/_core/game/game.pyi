from collections.abc import Collection, Mapping, Sequence

from searchrisk._core.game.board import PackedBoard

_Move = tuple[int, int, int, int]
_Card = tuple[int, int]
_Mission = tuple[int, int, int, int]
_Totals = tuple[int | None, int | None]

class Objection(ValueError): ...
class Misfit(ValueError): ...

class Game:
    packed: PackedBoard
    key: int
    phase: int
    mover: int
    winner: int | None
    to_place: int
    sets_traded: int
    own_sets: list[int]
    fortified: int
    round: int
    conquered: bool
    card_bonus_taken: bool
    occupy: tuple[int, int, int]
    owners: list[int]
    armies: list[int]
    living: list[int]
    hidden: list[int]
    viewer: int | None
    is_foreign_view: bool
    totals: dict[int, _Totals]
    taken: list[int]
    placing_for: int
    moved: list[int]
    incomes: list[int]
    capitals: list[int]
    missions: list[_Mission]
    revealed: int
    owes_unknown_set: bool
    ranking: list[int]
    @staticmethod
    def deal(packed: PackedBoard, start: int, seed: int) -> Game: ...
    @staticmethod
    def build(
        packed: PackedBoard,
        owners: Sequence[int],
        armies: Sequence[int],
        *,
        mover: int,
        phase: int,
        winner: int | None,
        to_place: int | None,
        sets_traded: int,
        round: int,
        conquered: bool,
        card_bonus_taken: bool,
        occupy: tuple[int, int, int] | None,
        hands: Mapping[int, Sequence[_Card]],
        capitals: Mapping[int, int],
        missions: Mapping[int, _Mission],
        moved: Mapping[int, int],
        own_sets: Mapping[int, int] | None = ...,
        fortified: int = ...,
        revealed: int = ...,
        taken: Collection[int] = ...,
        place_for: int | None = ...,
        hidden: Collection[int] = ...,
        totals: Mapping[int, _Totals] | None = ...,
        viewer: int | None = ...,
    ) -> Game: ...
    def hand(self, player: int) -> dict[int, _Card]: ...
    def card_bonus_goes_to(self, territory: int) -> bool: ...
    def seen_by(self, player: int) -> Game: ...
    def with_guessed_secrets(self, viewer: int, seed: int) -> Game: ...
    def with_card_shown(self, slot: int, card: _Card) -> Game: ...
    def options(self) -> list[tuple[int, int, int, int, int]]: ...
    def check(self, move: _Move) -> None: ...
    def play(self, move: _Move, seed: int) -> tuple[Game, tuple[int, int, _Card | None]]: ...
    def replay(self, move: _Move, stack: int, defenders: int, card: _Card | None) -> Game: ...
    def outcomes(self, move: _Move) -> list[tuple[float, Game]]: ...
