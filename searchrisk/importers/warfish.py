"""Warfish: the answer to getHistory, with those to getDetails and getState beside it."""

from collections import Counter
from typing import Any, TypeVar

import msgspec

from searchrisk._plumbing.decoding import convert, decode_edited_json
from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError
from searchrisk.importers.transcript import Source, Transcript, player_names, round_limit
from searchrisk.positions import Position

T = TypeVar("T")
Json = dict[str, Any]

NEUTRAL = -1
CARDS = {"0": "infantry", "1": "cavalry", "2": "artillery", "3": "wild"}
# Joining, messages and the like, and what the rules already tell: captures, kills and their spoils.
NO_MOVES = frozenset("bcdehjmnors")


class Event(msgspec.Struct):
    kind: str = msgspec.field(name="a")
    seat: int = msgspec.field(name="s", default=NEUTRAL)
    territory: int = msgspec.field(name="cid", default=0)
    source: int = msgspec.field(name="fcid", default=0)
    target: int = msgspec.field(name="tcid", default=0)
    armies: int = msgspec.field(name="num", default=0)
    attack_dice: str | int = msgspec.field(name="ad", default="")
    defense_dice: str | int = msgspec.field(name="dd", default="")
    attackers_lost: int = msgspec.field(name="al", default=0)
    defenders_lost: int = msgspec.field(name="dl", default=0)
    cards: str | int = msgspec.field(name="clist", default="")


class Settings(msgspec.Struct):
    cardscale: str | int = ""
    nextcardsworth: str | int = ""
    cardsetstraded: int = 0
    hascards: int = 1
    numtransfers: int = 1
    adie: int = 6
    ddie: int = 6
    fog: int = 0
    teamgame: int = 0
    baoplay: int = 0


class Territory(msgspec.Struct):
    id: int
    name: str
    x: float
    y: float


class Border(msgspec.Struct):
    a: int
    b: int


class Continent(msgspec.Struct):
    name: str
    units: int
    cids: str | int


class Player(msgspec.Struct):
    id: int
    name: str = ""
    teamid: int = -1


def read(history: Any, source: Source) -> Transcript:
    events = _part(history, list[Event], "movelog", "m")
    details, state = (_companion(source, word) for word in ("Details", "State"))
    if details is None:
        raise InputError(
            "a Warfish history takes its map and rules from the game's getDetails.json.",
            code="needs_files",
            remedy="Put that in the same folder",
        )
    first_roll = next((at for at, each in enumerate(events) if each.kind == "a"), len(events))
    # Before the first turn's own income, the armies of the set-up are announced in the same way.
    dealt = max((at for at, each in enumerate(events) if each.kind in "ty"), default=0)
    incomes = (at for at in range(dealt, len(events)) if events[at].kind == "z")
    begins = next(incomes, first_roll)
    game = _Game(details, state, events, begins)
    with game.transcript.until_a_fault():
        for event in events[begins:]:
            game.add(event)
        game.occupy(0)
    return game.transcript


def _companion(source: Source, word: str) -> Any:
    text = source.companion(word)
    try:
        return None if text is None else decode_edited_json(text)
    except InputError as error:
        raise error.at(f"get{word}") from None


def _part(answer: Any, kind: type[T], *path: str) -> T:
    """The site wraps each level in `_content`, and writes numbers as text."""
    for key in path:
        level = convert(answer, Json, key).get("_content")
        if not isinstance(level, dict) or key not in level:
            raise InputError("the Warfish file lacks it", ".".join(path))
        answer = level[key]
    return convert(answer, kind, ".".join(path), strict=False)


def _items(listed: str | int) -> list[str]:
    return [item.strip() for item in str(listed).split(",") if item.strip()]


def _numbers(listed: str | int, field: str) -> list[int]:
    return convert(_items(listed), list[int], field, strict=False)


def _rules(settings: Settings, events: list[Event]) -> Json:
    if settings.baoplay:
        raise InputError("turns that are played blind and at once cannot be reviewed", "baoplay")
    values = _numbers(settings.cardscale, "cardscale")
    if coming := _numbers(settings.nextcardsworth, "nextcardsworth"):
        values[max(settings.cardsetstraded, 0) :] = coming
    is_counted = settings.numtransfers > 0
    return {
        "cards": values[:1000] if settings.hascards and values else "none",
        "card_bonus": "none",
        "fortify": "connected" if is_counted else "unlimited" if settings.numtransfers else "none",
        "fortifies": settings.numtransfers if is_counted else 1,
        "through_teammates": not settings.teamgame,
        "kill_bonus": next((each.armies for each in events if each.kind == "b"), 0),
        "attack_faces": [settings.adie] * 3 * (settings.adie != 6),
        "defense_faces": [settings.ddie] * 2 * (settings.ddie != 6),
        "fog": settings.fog > 0,
        "round_limit": round_limit(sum(each.kind == "z" for each in events) // 2),
    }


class _Game:
    def __init__(self, details: Any, state: Any, events: list[Event], begins: int) -> None:
        territories = _part(details, list[Territory], "map", "territory")
        self.names = {each.id: each.name for each in territories}
        listed = [] if state is None else _part(state, list[Player], "players", "player")
        known, owners, armies = {each.id: each for each in listed}, {}, Counter[int]()
        for event in events[:begins]:
            if event.kind in "ty":
                owners[event.territory] = event.seat
            armies[event.territory] += {"t": 1, "y": event.armies, "p": event.armies}.get(
                event.kind, 0
            )
        seats = sorted(set(owners.values()), key=lambda seat: (seat == NEUTRAL, seat))
        names = (known[s].name if s in known else "Neutral" * (s == NEUTRAL) for s in seats)
        self.players = dict(zip(seats, player_names(names), strict=True))
        settings, teams = _part(details, Settings, "rules"), dict[int, list[str]]()
        for player in listed if settings.teamgame else ():
            teams.setdefault(player.teamid, []).append(self._player(player.id))
        start = {
            "map": self._map(details, territories),
            "rules": _rules(settings, events),
            "players": list(self.players.values()),
            "neutral": [self.players[NEUTRAL]] if NEUTRAL in self.players else [],
            "teams": [team for number, team in teams.items() if number >= 0],
            "to_move": self._player(events[begins].seat) if events[begins:] else None,
            "territories": {
                self._name(place): {"owner": self.players[seat], "armies": armies[place]}
                for place, seat in owners.items()
            },
        }
        self.transcript = Transcript(Position.from_dict(start, None))
        self.is_under_way = False  # whether the mover's turn has been announced

    def _map(self, details: Any, territories: list[Territory]) -> Json:
        borders: dict[str, list[str]] = {name: [] for name in self.names.values()}
        for border in _part(details, list[Border], "board", "border"):
            borders[self._name(border.a)].append(self._name(border.b))
        continents: dict[str, Json] = {
            each.name: {
                "bonus": each.units,
                "territories": list(map(self._name, _numbers(each.cids, "cids"))),
            }
            for each in _part(details, list[Continent], "continents", "continent")
        }
        if rest := set(borders).difference(*(each["territories"] for each in continents.values())):
            continents["No continent"] = {"bonus": 0, "territories": sorted(rest)}
        centres = {each.name: [each.x, each.y] for each in territories}
        return {"continents": continents, "borders": borders, "coordinates": centres}

    def _name(self, territory: int) -> str:
        if territory not in self.names:
            raise InputError(f"the map has no territory {territory}")
        return self.names[territory]

    def _player(self, seat: int) -> str:
        if seat not in self.players:
            raise InputError(f"the game has no seat {seat}")
        return self.players[seat]

    def add(self, event: Event) -> None:
        transcript = self.transcript
        if event.kind in NO_MOVES or transcript.position.phase == "over":
            return
        if (occupy := transcript.position.occupy) and event.kind == "f":
            ends = self._name(event.source), self._name(event.target)
            if ends == (occupy["from"], occupy["to"]):
                self.occupy(event.armies)
                return
        self.occupy(0)
        match event.kind:
            case "z":
                self._begin_turn(event)
            case "u":
                self._trade(event)
            case "p":
                place = self._name(event.territory)
                transcript.play({"type": "place", "territory": place, "armies": event.armies})
            case "a":
                self._roll(event)
            case "f":
                self._fortify(event)
            case "g":
                self._end_turn(next(iter(self._cards(event)), None))
            case "w":
                transcript.winner = self._player(event.seat)
            case _:
                raise InputError(f"the event {quote(event.kind)} is of a kind that is not known")

    def occupy(self, more: int) -> None:
        """The site moves the dice in at once, and tells any further armies as a transfer."""
        if occupy := self.transcript.position.occupy:
            self.transcript.play({"type": "occupy", "armies": occupy["min"] + more})

    def _ends(self, event: Event) -> Json:
        return {"from": self._name(event.source), "to": self._name(event.target)}

    def _cards(self, event: Event) -> list[str]:
        return [CARDS.get(number, "unknown") for number in _items(event.cards)]

    def _begin_turn(self, event: Event) -> None:
        self._end_turn(None)
        position, self.is_under_way = self.transcript.position, True
        if (player := self._player(event.seat)) != position.to_move:
            raise InputError(f"{quote(player)} moves, but it is {quote(position.to_move)}'s turn")
        if event.armies != position.to_place:
            raise InputError(
                f"{quote(player)} gets {event.armies} armies, but the rules pay {position.to_place}"
            )

    def _trade(self, event: Event) -> None:
        in_hand = self.transcript.position.to_place
        self.transcript.play({"type": "trade", "cards": self._cards(event)})
        if (paid := self.transcript.position.to_place - in_hand) != event.armies:
            raise InputError(f"a set pays {event.armies} armies, but the rules pay {paid}")

    def _roll(self, event: Event) -> None:
        ends, held = self._ends(event), self.transcript.position.territories
        lost = {"from": event.attackers_lost, "to": event.defenders_lost}
        dice = {"dice": event.attack_dice, "defense_dice": event.defense_dice}
        counts = {side: len(_items(faces)) for side, faces in dice.items()}
        result = {end: held[ends[end]]["armies"] - lost[end] for end in ends}
        self.transcript.play({"type": "attack", **ends, "rolls": 1, **counts}, result)

    def _stop_attacking(self) -> None:
        if self.transcript.position.phase != "fortify":
            self.transcript.play({"type": "end_attack"})

    def _fortify(self, event: Event) -> None:
        self._stop_attacking()
        self.transcript.play({"type": "fortify", **self._ends(event), "armies": event.armies})
        self.is_under_way = self.transcript.position.phase == "fortify"

    def _end_turn(self, card: str | None) -> None:
        if self.is_under_way:
            self._stop_attacking()
            self.transcript.play({"type": "end_turn"}, card=card)
        elif card:
            self.transcript.name_card(card)
        self.is_under_way = False
