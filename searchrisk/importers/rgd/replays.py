"""Follows a replay turn by turn. The recorder notes what has changed on the board every 50 ms."""

import itertools
from collections import Counter
from collections.abc import Sequence
from typing import Any

from searchrisk._core.game.board import NOBODY
from searchrisk._plumbing.decoding import convert
from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError
from searchrisk.importers.rgd.format import Alliances, Holding, Replay, Round, Turn
from searchrisk.importers.rgd.settings import map_of, rules_of
from searchrisk.importers.snapshots import write_turn
from searchrisk.importers.transcript import Source, Transcript, player_names
from searchrisk.inference import Board, board_of, holdings
from searchrisk.maps import Map
from searchrisk.positions import Position

CARDS = {"A": "infantry", "B": "cavalry", "C": "artillery", "Wild": "wild"}
CARD_BONUS = 2
PROVISIONAL_DICE = 3


def read(data: Any, source: Source) -> Transcript:
    """The file only names its rules. Where the usual ones do not fit, its own figures are tried."""
    replay = convert(data, Replay, strict=False)
    game_map, rules = map_of(replay, source.map), rules_of(replay)
    games = [_Game(replay, game_map, rules)]
    if games[0].transcript.fault:
        games.append(_Game(replay, game_map, rules | {"cash_after_kill": 6}))
    best = min(games, key=lambda game: game.misfit)
    # A set seems to pay too little whenever a placement is merged with an attack.
    is_odd = best.transcript.fault or 3 * best.odd_payouts > 2 * len(best.payouts)
    if is_odd and (sets := best.own_set_values()):
        games += (_Game(replay, game_map, rules | sets | {"cash_after_kill": n}) for n in (5, 6))
    return min(games, key=lambda game: game.misfit).transcript


def _cards(listed: Sequence[str] | None) -> list[str]:
    return [CARDS.get(card, "unknown") for card in listed or ()]


def _without(cards: Sequence[str], gone: Sequence[str]) -> list[str]:
    return list((Counter(cards) - Counter(gone)).elements())


class _Game:
    def __init__(self, replay: Replay, game_map: Map, rules: dict[str, Any]) -> None:
        self.map, self.seats = game_map, {key: n for n, key in enumerate(sorted(replay.players))}
        self.players = player_names(replay.players[key].name or "" for key in self.seats)
        self.rounds = {n: replay.round_info[n] for n in sorted(replay.round_info) if n}
        if not self.rounds:
            raise InputError("the replay ends before the first round", "roundInfo")
        number, first = next(iter(self.rounds.items()))
        self.closed = {game_map.territory_names.index(n, "blizzards") for n in replay.blizzards}
        empty = Board([NOBODY] * len(game_map.territories), [0] * len(game_map.territories))
        self.shown = self._updated(empty, first.map_state)  # as the recorder last saw it
        mover = min(first.player_turns, default=min(self.seats, default=0))
        start = {
            "map": game_map,
            "rules": rules,
            "players": self.players,
            "to_move": self._player(mover),
            "round": number,
            "blizzards": replay.blizzards,
            "territories": self._first_holdings(replay.round_info.get(0), self.seats[mover]),
            "cards": {self._player(key): _cards(each.cards) for key, each in first.players.items()},
            "capitals": {
                self._player(held.owned_by): name
                for name, held in first.map_state.items()
                if held.is_capital and rules["goal"] == "capitals"
            },
            **self._settings(first),
        }
        self.transcript = Transcript(Position.from_dict(start, None))
        self.transcript.allies_share_sight = replay.game_info.fog
        self.payouts: list[tuple[Position, list[str], int]] = []  # of lone sets, as placed
        self.odd_payouts = 0
        with self.transcript.until_a_fault():
            for number, played in self.rounds.items():
                self._follow_round(number, played)

    @property
    def misfit(self) -> tuple[bool, int, int]:
        transcript = self.transcript
        return bool(transcript.fault), -transcript.position.round, self.odd_payouts

    def own_set_values(self) -> dict[str, Any]:
        """The rules by which the sets would have paid what was placed."""
        if self.transcript.start.rules.cards == "fixed":
            kinds = {
                cards[0] if len(set(cards)) == 1 else "mixed": paid
                for _, cards, paid in reversed(self.payouts)
                if "wild" not in cards
            }
            return {"set_values": kinds}
        values = {before.game.own_sets[before.game.mover]: paid for before, _, paid in self.payouts}
        listed = [values.get(0, 0)]
        for count in range(1, max(values, default=0) + 1):
            listed.append(values.get(count, listed[-1]))
        return {"cards": listed} if values else {}

    def _player(self, key: int | None) -> str:
        if key not in self.seats:
            raise InputError(f"the replay has no player {key}")
        return self.players[self.seats[key]]

    def _updated(self, board: Board, changes: dict[str, Holding]) -> Board:
        owners, armies = list(board.owners), list(board.armies)
        for name, held in changes.items():
            index = self.map.territory_names.index(name, "map")
            if index not in self.closed and held.owned_by is not None:
                owners[index] = self.players.index(self._player(held.owned_by))
                armies[index] = held.units
        return Board(owners, armies)

    def _first_holdings(self, set_up: Round | None, mover: int) -> dict[str, Any]:
        """The first placement may have been noted with the last choice of a capital."""
        owners, armies = self.shown.owners, list(self.shown.armies)
        for key, turn in sorted(set_up.player_turns.items())[-1:] if set_up else ():
            for name, held in turn.snapshots[-1].territories.items() if turn.snapshots else ():
                index = self.map.territory_names.index(name, "map")
                if self.seats.get(key) != mover == owners[index] and held.previous_units:
                    armies[index] = held.previous_units
        return {
            name: {"owner": self.players[owner], "armies": count}
            for name, owner, count in zip(self.map.territories, owners, armies, strict=True)
            if owner != NOBODY
        }

    def _settings(self, played: Round) -> dict[str, Any]:
        portals = [name for name, held in played.map_state.items() if held.is_active_portal]
        return {"portals": portals * (len(portals) > 1), "truces": self._truces(played.alliances)}

    def _truces(self, alliances: Alliances) -> list[list[str]]:
        pairs = {
            (min(a, b), max(a, b)) for a, allies in alliances.items() for b in allies if a != b
        }
        return [list(map(self._player, pair)) for pair in sorted(pairs)]

    def _follow_round(self, number: int, played: Round) -> None:
        transcript = self.transcript
        self.shown = self._updated(self.shown, played.map_state)
        if transcript.position.phase != "over":
            transcript.change(**self._settings(played))
        for key, turn in sorted(played.player_turns.items()):
            position, player = transcript.position, self._player(key)
            boards = self._boards(turn, self.seats[key])
            if position.phase == "over":
                if boards and boards[-1].owners != position.game.owners:
                    raise InputError("the game is won by its rules, but the replay goes on")
            elif boards:  # a player who has left, or is out, has a turn in which nothing happens
                if (player, number) != (position.to_move, position.round):
                    transcript.change(to_move=player, round=number, to_place=None)
                self._note_takeover(key, number)
                self._follow_turn(turn, boards)
            for snapshot in turn.snapshots:
                if snapshot.type == "alliance":
                    transcript.change(truces=self._truces(snapshot.alliances))

    def _note_takeover(self, key: int, number: int) -> None:
        forfeits, player = self.transcript.forfeits, self._player(key)
        later = (each.players.get(key) for n, each in self.rounds.items() if n >= number)
        is_gone = all(status and status.is_taken_over for status in later)
        if is_gone and all(each["player"] != player for each in forfeits):
            reason = "the game's bot took over"
            forfeits.append({"player": player, "step": self.transcript.moves, "reason": reason})

    def _boards(self, turn: Turn, mover: int) -> list[Board]:
        """Each board of the turn, less the next player's placements, which may come too early."""
        boards = [board_of(self.transcript.position)]
        for changes in ({}, *(each.territories for each in turn.snapshots)):
            self.shown, last = self._updated(self.shown, changes), boards[-1]
            armies = [
                min(now, then) if mover != owner == was else now
                for owner, now, was, then in zip(*self.shown, *last, strict=True)
            ]
            if (board := Board(self.shown.owners, armies)) != last:
                if len(boards) > 1 and _amends_occupation(boards[-2], last, board):
                    boards.pop()
                boards.append(board)
        return boards[1:]

    def _follow_turn(self, turn: Turn, boards: list[Board]) -> None:
        transcript = self.transcript
        start, player = transcript.position, transcript.position.to_move
        if turn.income not in (None, start.to_place):
            raise InputError(
                f"{quote(player)} gets {turn.income} armies, but the rules pay {start.to_place}"
            )
        trader = _Trader(start, turn)
        while cards := trader(transcript.position):
            transcript.play({"type": "trade", "cards": cards})
        if transcript.position.sets_traded > start.sets_traded:
            self._settle_trade(start, trader.opening, boards)
        has_traded = trader.later or transcript.position.sets_traded > start.sets_traded
        write_turn(transcript, boards, trader, CARD_BONUS if has_traded else 0)
        hands = transcript.position.cards
        drawn = _without(_cards(turn.cards_after_turn), hands[player])
        if "unknown" in hands[player] and len(drawn) == hands[player].count("unknown"):
            if "move" in transcript.entries[-1] and "unknown" not in start.cards[player]:
                transcript.name_card(drawn[0])
            else:
                transcript.change(cards=hands | {player: _cards(turn.cards_after_turn)})

    def _settle_trade(self, start: Position, cards: list[str], boards: list[Board]) -> None:
        """The file leaves out the cards' territories, so their bonus shows only in the armies."""
        position, before = self.transcript.position, board_of(start)
        placings = list(itertools.takewhile(lambda board: _only_adds(before, board), boards))
        placed = sum(placings[-1].armies) - sum(before.armies) if placings else 0
        extra = placed - position.to_place
        if len(cards) == 3 and placed >= start.to_place:
            self.payouts.append((start, cards, placed - start.to_place))
            self.odd_payouts += extra not in (0, CARD_BONUS)
        if extra <= 0:
            return
        gains = [now - then for now, then in zip(placings[0].armies, before.armies, strict=True)]
        if extra == CARD_BONUS and gains.count(CARD_BONUS) == 1:
            armies = list(before.armies)
            armies[gains.index(CARD_BONUS)] += CARD_BONUS
            territories = holdings(start, Board(before.owners, armies))
            self.transcript.change(territories=territories, card_bonus_taken=True)
        else:
            self.transcript.change(to_place=placed, card_bonus_taken=True)


def _only_adds(before: Board, after: Board) -> bool:
    return before.owners == after.owners and all(map(int.__le__, before.armies, after.armies))


def _amends_occupation(first: Board, second: Board, third: Board) -> bool:
    """The game shows all the armies in a conquest until the player has said how many go."""
    won = [t for t, owner in enumerate(second.owners) if owner != first.owners[t]]
    changed = [t for t, armies in enumerate(third.armies) if armies != second.armies[t]]
    return (
        len(won) == 1
        and len(changed) == 2
        and second.owners == third.owners
        and sum(second.armies) == sum(third.armies)
        and PROVISIONAL_DICE <= third.armies[won[0]] < second.armies[won[0]]
        and all(t in won or second.armies[t] == 1 < first.armies[t] for t in changed)
    )


class _Trader:
    """Hands out a turn's sets. One that is traded at once is missing from the turn's first hand."""

    def __init__(self, start: Position, turn: Turn) -> None:
        self.start, self.kept = start, _cards(turn.cards_after_turn)
        hand, seen = start.cards[start.to_move], turn.cards_at_turn_start
        early = [] if seen is None else _without(hand, _cards(seen))
        self.opening, self.later = early * (len(early) % 3 == 0), list[str]()
        traded = self.opening
        for snapshot in turn.snapshots:
            traded = self.later if snapshot.type == "player_killed" else traded
            traded += _cards(snapshot.cards) if snapshot.type == "cards_traded" else []

    def __call__(self, position: Position) -> list[str] | None:
        if position.phase != "place" or position.to_move != self.start.to_move:
            return None
        done = 3 * (position.sets_traded - self.start.sets_traded)
        listed = self.opening + self.later * position.game.conquered
        hand = position.cards[position.to_move]
        pools = [listed[done:]]
        if len(hand) >= 5:  # a forced trade may have gone unnoticed among other changes
            pools += [_without(hand, self.kept[:-1]), hand]
        for pool in pools:
            for cards in dict.fromkeys(itertools.combinations(pool[:12], 3)):
                try:
                    position.replay({"type": "trade", "cards": cards})
                except InputError:
                    continue
                return list(cards)
        return None
