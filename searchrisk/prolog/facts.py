"""A position as Prolog facts. docs/prolog.md describes each."""

import itertools
from collections.abc import Iterator
from functools import lru_cache

from searchrisk._core.battle.forecast import forecast_win
from searchrisk._core.game.board import MAX_ARMIES, NOBODY
from searchrisk.battles.dice import Dice
from searchrisk.battles.exact import MOST_ARMIES, odds
from searchrisk.battles.table_files import victory_fact
from searchrisk.battles.tables import Table, win_table
from searchrisk.maps.deck import mission_continents
from searchrisk.positions import Position, checked_position
from searchrisk.positions.cards import KINDS, UNKNOWN_CARD
from searchrisk.positions.lineup import Lineup
from searchrisk.positions.missions import DESTROY, HOLD_CONTINENTS, HOLD_TERRITORIES

TABLE_SIZE = 100
LASTING = (
    *("player/1", "neutral/1", "territory/1", "neighbor/2", "continent/2", "in_continent/2"),
    *("goal/1", "defense_dice/1", "teammate/2", "truce/2", "portal/1", "setting/1"),
)
CHANGING = (
    *("owner/2", "army/2", "to_move/1", "phase/1", "round/1", "to_place/1", "conquered/1"),
    *("sets_traded/1", "card/2", "card/3", "card_count/2", "income/2", "capital/2", "mission/2"),
    *("eliminated/1", "place_for/1", "taken/1", "hidden/1", "total/3"),
)


def to_prolog(position: Position) -> str:
    """A Prolog source file, to be saved as UTF-8, with the facts that the mover can see."""
    position = checked_position(position)
    position = position.seen_by(position.to_move)
    facts = [*lasting_facts(position.lineup), *changing_facts(position), *_victories(position)]
    declared = [f":- dynamic({name})" for name in (*LASTING, *CHANGING, "victory/3")]
    return "".join(f"{line}.\n" for line in (":- encoding(utf8)", *declared, *facts))


def atom(text: str) -> str:
    """Any text as a quoted atom."""
    return "'" + "".join(map(_escaped, text)) + "'"


def _escaped(letter: str) -> str:
    if letter in "'\\":
        return "\\" + letter
    return letter if letter.isprintable() else f"\\x{ord(letter):x}\\"


@lru_cache(maxsize=16)
def _atoms(names: tuple[str, ...]) -> list[str]:
    return list(map(atom, names))


def lasting_facts(lineup: Lineup) -> Iterator[str]:
    """What holds for a whole game. Territories under a blizzard are left out."""
    board, rules = lineup.map, lineup.rules
    names = dict(enumerate(_atoms(board.territories)))
    for index in lineup.blizzards:
        del names[index]
    yield from (f"player({atom(name)})" for name in lineup.players)
    yield from (f"neutral({atom(name)})" for name in lineup.neutral)
    yield from (f"territory({name})" for name in names.values())
    for index, name in names.items():
        yield from (f"neighbor({name}, {names[t]})" for t in lineup.borders[index] if t in names)
    yield from (f"continent({atom(each.name)}, {each.bonus})" for each in board.continents)
    for each in board.continents:
        members = (names[t] for t in each.territories if t in names)
        yield from (f"in_continent({name}, {atom(each.name)})" for name in members)
    count = rules.capitals_to_win or rules.territories_to_win(len(names))
    counted = f"{rules.goal_kind}({count})"
    yield f"goal({rules.goal if isinstance(rules.goal, str) else counted})"
    yield f"defense_dice({rules.defense_dice})"
    for name, groups in ("teammate", lineup.teams), ("truce", lineup.truces):
        pairs = (
            pair for group in lineup.named(groups) for pair in itertools.permutations(group, 2)
        )
        yield from (f"{name}({atom(one)}, {atom(other)})" for one, other in pairs)
    yield from (f"portal({names[index]})" for index in lineup.portals)
    yield from (f"setting({name})" for name in ("fog", "trench") if getattr(rules, name))


def changing_facts(position: Position) -> Iterator[str]:
    game = position.game
    names, players = _atoms(position.map.territories), _atoms(position.players)
    held = [row for row in zip(names, game.owners, game.armies, strict=True) if row[1] != NOBODY]
    yield from [f"owner({name}, {players[owner]})" for name, owner, _ in held]
    yield from [f"army({name}, {armies})" for name, _, armies in held]
    yield f"to_move({players[game.mover]})"
    yield f"phase({position.phase})"
    yield f"round({game.round})"
    yield f"to_place({game.to_place})"
    if game.conquered:
        yield f"conquered({players[game.mover]})"
    yield f"sets_traded({game.own_sets[game.mover]})"
    yield from _cards(position, names, players)
    incomes = game.incomes
    for seat in (
        range(len(players)) if game.viewer is None else position.lineup.team_of(game.viewer)
    ):
        yield f"income({players[seat]}, {incomes[seat]})"
    for player, capital in zip(players, game.capitals, strict=True):
        if capital >= 0:
            yield f"capital({player}, {names[capital]})"
    yield from _missions(position, players)
    living = game.living
    yield from (f"eliminated({name})" for seat, name in enumerate(players) if seat not in living)
    if game.placing_for != game.mover:
        yield f"place_for({players[game.placing_for]})"
    yield from (f"taken({names[index]})" for index in game.taken)
    yield from (f"hidden({names[index]})" for index in game.hidden)
    for player, totals in position.totals.items():
        yield from (f"total({atom(player)}, {kind}, {count})" for kind, count in totals.items())


def _cards(position: Position, names: list[str], players: list[str]) -> Iterator[str]:
    hands = {name: sorted(position.game.hand(seat).values()) for seat, name in enumerate(players)}
    known = [
        (player, KINDS.names[kind], shown)
        for player, hand in hands.items()
        for kind, shown in hand
        if (kind, shown) != UNKNOWN_CARD
    ]
    yield from (f"card({player}, {kind})" for player, kind, _ in known)
    yield from (f"card({player}, {kind}, {names[t]})" for player, kind, t in known if t >= 0)
    yield from (f"card_count({player}, {len(hand)})" for player, hand in hands.items())


def _missions(position: Position, players: list[str]) -> Iterator[str]:
    for player, (kind, first, second, third) in zip(players, position.game.missions, strict=True):
        if kind == HOLD_CONTINENTS:
            card = (second, first, third) if 0 <= second < first else (first, second, third)
            asked = map(atom, mission_continents(position.map.continent_names, card))
            yield f"mission({player}, continents([{', '.join(asked)}]))"
        elif kind == HOLD_TERRITORIES:
            yield f"mission({player}, territories({first}, {second}))"
        elif kind == DESTROY:
            yield f"mission({player}, destroy({players[first]}))"


def win_chance(attackers: int, defenders: int, dice: Dice) -> float:
    if max(attackers, defenders) <= TABLE_SIZE:
        return float(_table(dice)[attackers, defenders])
    if not (attackers and defenders):
        return float(attackers > 0)
    if max(attackers, defenders) <= MOST_ARMIES:
        return odds(attackers, defenders, **dice._asdict()).win
    return forecast_win(dice.model(), min(attackers, MAX_ARMIES - 1), defenders)


@lru_cache(maxsize=4)
def _table(dice: Dice) -> Table:
    return win_table(TABLE_SIZE, **dice._asdict())


def _victories(position: Position) -> Iterator[str]:
    """Every battle up to the largest stack that this turn can build, and each one on the board."""
    armies, owners = position.game.armies, position.game.owners
    sizes = range(min(TABLE_SIZE, max(armies) + position.to_place) + 1)
    battles = {(attackers, defenders) for attackers in sizes for defenders in sizes} | {
        (armies[source] - 1, armies[target])
        for source, targets in enumerate(position.lineup.borders)
        for target in targets
        if armies[source] and owners[source] != owners[target]
    }
    for battle in sorted(battles):
        yield victory_fact(*battle, win_chance(*battle, position.rules.dice()))
