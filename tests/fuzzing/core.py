"""Calls the core's methods directly, with odd maps, extreme states and wrong arguments.

A wrong argument may raise any ordinary error. A game that the core accepts must work.
"""

import contextlib
import functools

import numpy as np

import searchrisk as sr
from searchrisk._core.advice.adviser import Adviser
from searchrisk._core.advice.exact_advice import ExactAdviser
from searchrisk._core.advice.report import analyse
from searchrisk._core.battle import chain, dice, endings, forecast
from searchrisk._core.battle.win_table import fill_win_table
from searchrisk._core.game.board import MAX_ARMIES, NOBODY, PackedBoard
from searchrisk._core.game.game import Game
from searchrisk._core.players.engine import Engine
from searchrisk._core.players.playout import Playout, Seats
from searchrisk._core.players.policy import Policy
from searchrisk._core.tools.agent_view import AgentView
from searchrisk._core.tools.audit import audit_game
from searchrisk._core.tools.episode import Episode
from searchrisk.battles.dice import Dice
from searchrisk.evaluation import load_evaluator
from searchrisk.fuzzy import PERSONALITIES
from searchrisk.maps import Continent
from searchrisk.maps.deck import MissionDeck
from searchrisk.positions.reading import PHASES
from searchrisk.rules import CountedGoal

REFUSALS = (ValueError, TypeError, OverflowError, LookupError, AttributeError)
WRONG = (-1, 0, 1, 7, 8, 9, 63, 64, 128, 1024, 2**15, 10**6 + 1, 2**31 - 1, -(2**31), 2**64, None)
CLAIM, SETUP, OCCUPY, OVER = (PHASES.exact[name] for name in ("claim", "setup", "occupy", "over"))


def _spoilt(value, chance):
    """The value with one number somewhere inside it replaced."""
    if isinstance(value, dict) and value:
        key = chance.choice(list(value))
        if isinstance(key, int) and chance.random() < 0.3:
            return value | {chance.choice(WRONG): value[key]}
        return value | {key: _spoilt(value[key], chance)}
    if isinstance(value, list | tuple) and value:
        at = chance.randrange(len(value))
        return type(value)([*value[:at], _spoilt(value[at], chance), *value[at + 1 :]])
    return chance.choice(WRONG)


def _now_and_then(value, chance):
    return _spoilt(value, chance) if chance.random() < 0.1 else value


def _odd_map(chance):
    size = chance.choice((2, 3, 5, 9, 9, 20, 20, 42, 63, 64, 65, 129, chance.choice((300, 1024))))
    degree = chance.choice((1, 2, 3, 5, min(size, 40)))
    exits = [set(chance.choices(range(size), k=chance.randint(0, degree))) for _ in range(size)]
    hub = chance.choice((None, None, 0))
    for source in range(size) if chance.random() < 0.7 else ():
        for target in {*exits[source], source if hub is None else hub}:
            exits[source].add(target), exits[target].add(source)
    count = min(size, chance.choice((1, 2, 6, 128)))
    bonuses = chance.choices((-10_000, -3, 0, 1, 2, 2, 5, 5, 10_000), k=count)
    parts = [(bonus, tuple(range(size))[c::count]) for c, bonus in enumerate(bonuses)]
    borders = [tuple(sorted(targets - {source})) for source, targets in enumerate(exits)]
    parts, borders = _now_and_then((parts, borders), chance)
    return sr.Map(("",) * size, tuple(Continent("", *part) for part in parts), tuple(borders))


ODD_DICE = (
    Dice(balanced=True),
    Dice(4, 1, ties="attacker"),
    Dice(1, 3, defense_bonus=(1,), balanced=True),
)


def _odd_rules(chance):
    options = {
        "cards": ("progressive", "fixed", "risiko", "none", (0,), (3, MAX_ARMIES)),
        "card_bonus": ("once", "each", "none"),
        "forced_trades": (True, True, False),
        "cash_after_kill": (5, 6, MAX_ARMIES),
        "fortify": ("adjacent", "connected", "unlimited", "one_step", "none"),
        "defense_dice": (2, 2, 3),
        "capital_defense_dice": (2, 3),
        "goal": (
            "world",
            "capitals",
            "missions",
            CountedGoal(1),
            CountedGoal(share=0.6),
            CountedGoal(capitals=1),
        ),
        "least_income": (0, 3, 10_000),
        "capital_income": (0, 2),
        "rank_by": ("territories", "armies"),
        "lost_target": ("territories", "wins"),
        "round_limit": (1, 3, 300, MAX_ARMIES),
        "setup_batch": (0, 1, MAX_ARMIES),
        "neutral_batch": (0, 0, 0, 0, 1, MAX_ARMIES),
        "trench": (False, False, True),
        "fog": (False, False, True),
        "show_totals": (False, True),
        "fortifies": (1, 1, 3, 100),
        "kill_bonus": (0, 0, 10_000),
        "sets_rise": ("together", "apart"),
        "through_teammates": (True, False),
    }
    chosen = {name: chance.choice(values) for name, values in options.items()}
    if chance.random() < 0.3:
        chosen |= chance.choice(ODD_DICE)._asdict()
    return sr.Rules(**_now_and_then(chosen, chance))


def _odd_game(packed, board, players, closed, chance):
    size, phase = len(board.borders), chance.randrange(OVER + 1)
    counts = chance.choice(((1,), (1, 2, 3, 9), (1, 2, 3, 9), (1, 63, 64, 65, 300), (2, 10**6)))
    seats = [*range(players), *[0] * chance.choice((0, 0, 30)), *[NOBODY] * (phase == CLAIM)]
    owners = [NOBODY if index in closed else chance.choice(seats) for index in range(size)]
    armies, source = chance.choices(counts, k=size), chance.randrange(size)
    target = chance.choice(board.borders[source] or [source])
    if phase == OCCUPY:
        owners[target], armies[target] = owners[source], 0

    def for_some(value):
        return {seat: value() for seat in range(players) if chance.random() < 0.7}

    def card():
        return chance.choice(((4, -1), (chance.randrange(5), chance.randrange(-1, size))))

    def mission():
        pair = chance.choices(range(len(board.continents)), k=2)
        return chance.choice(
            (
                (1, *pair, chance.randint(-2, 0)),
                (2, chance.randint(1, size), 2, 0),
                (3, players - 1, 0, 0),
            )
        )

    fields = {
        "owners": owners,
        "armies": armies,
        "mover": owners[source] % NOBODY,
        "phase": phase,
        "winner": chance.choice((None, 0)) if phase == OVER else None,
        "to_place": chance.choice((None, None, 0, 1, 40, MAX_ARMIES)),
        "sets_traded": chance.choice((0, 6, MAX_ARMIES)),
        "own_sets": for_some(lambda: chance.choice((0, 0, 3))) if chance.random() < 0.3 else None,
        "round": chance.choice((1, 2, 100, MAX_ARMIES)),
        "conquered": chance.random() < 0.3,
        "card_bonus_taken": chance.random() < 0.3,
        "occupy": (source, target, 1),
        "hands": for_some(lambda: [card() for _ in range(chance.choice((0, 2, 4, 5, 8, 30)))]),
        "capitals": for_some(lambda: chance.randrange(size)),
        "missions": for_some(mission),
        "moved": {source: chance.choice(counts)},
        "taken": chance.choices(range(size), k=chance.choice((0, 0, 3))),
        "place_for": 1 if phase == SETUP and chance.random() < 0.3 else None,
    }
    if chance.random() < 0.1:
        hidden = [t for t in range(size) if owners[t] not in (owners[source], NOBODY)][::2]
        totals = for_some(lambda: (chance.choice((None, 3)), chance.choice((None, None, 40))))
        fields |= {"hidden": hidden, "totals": chance.choice(({}, totals)), "viewer": None}
        fields["owners"] = [NOBODY if t in hidden else owners[t] for t in range(size)]
    return Game.build(packed, **_now_and_then(fields, chance))


@functools.cache
def _policies():
    names = ["random", "threshold", "threshold:0", *(f"fuzzy:{name}" for name in PERSONALITIES)]
    return [Policy(), *(sr.make_bot(name).policy for name in names)]


@functools.cache
def _searchers():
    return Engine(), Adviser()


def _search(game, move, chance):
    engine, adviser = _searchers()
    judge = load_evaluator(chance.choice((None, None, "handset")))
    nodes, threads = chance.choice((1, 50, 300, 2000, 6000)), chance.choice((1, 1, 1, 2))
    with contextlib.suppress(MemoryError):
        if max(*game.armies, game.to_place) < 100 and chance.random() < 0.2:
            found = ExactAdviser().configure(judge, threads).analyse(game, [move], nodes=nodes)
        else:
            found = analyse(adviser.configure(judge, threads), game, [[(game, move)]], nodes=nodes)
        assert all(chance >= 0 for chance in found["chances"])
        assert all(0 <= value <= 1 for _, (value, *_) in found["first_moves"])
        for before, step, _ in (step for turn in found["turns"] for step in turn["steps"]):
            before.check(step)
    game.check(engine.configure(judge, nodes=nodes, threads=threads).move(game, 1))


def _call_wrongly(game, move, chance):
    rolled = chance.choice((Dice(), Dice(3, 3), *ODD_DICE))
    model = rolled.model()
    method, arguments = chance.choice(
        [
            (game.play, [move, 1]),
            (game.replay, [move, 2, 0, (0, 0)]),
            (game.check, [move]),
            (game.hand, [0]),
            (game.seen_by, [0]),
            (game.with_guessed_secrets, [0, 1]),
            (game.with_card_shown, [0, (0, 0)]),
            (endings.list_endings, [model, 70, 9, 3]),
            (endings.can_end, [model, 9, 9, 1, 5, 0]),
            (forecast.forecast_win, [model, 70, 60]),
            (forecast.forecast_losses, [model, 70]),
            (forecast.list_buckets, [model, 70, 5, 8, 4]),
            (chain.fight_chain, [30, 0, 2, [(4, rolled.rule())] * 2]),
            (fill_win_table, [rolled.rule(), 7, np.zeros(64)]),
            (dice.DiceRule, [[6, 8], [4], [1], [-1]]),
        ]
    )
    with contextlib.suppress(*REFUSALS):
        method(*_spoilt(arguments, chance))


def _watch(game, board, players, portals, chance):
    view = AgentView(board.borders, len(board.continents), players, 3, len(portals), True)
    view.number_portals(portals)
    playout = Playout(game, Seats([None] * players), 1, True)
    episode = Episode(view, playout, range(players), None, None, True)
    with contextlib.suppress(*REFUSALS):
        episode.act(chance.choice(WRONG)), episode.observe(chance.choice(WRONG))
    while not playout.log:
        observation, mask = episode.observe(game.mover)
        assert 0 <= observation.min() <= observation.max() <= 1
        episode.act(chance.choice(np.flatnonzero(mask)))
    game.check(playout.log[0][0])


def _exercise(game, board, players, portals, chance):
    """Returns the game one move on."""
    if game.is_foreign_view or (game.hidden and chance.random() < 0.5):
        return game.with_guessed_secrets(game.mover, chance.getrandbits(64))
    if chance.random() < 0.2:
        game = game.seen_by(game.mover)
    move = chance.choice(_policies()).move(game, 1)
    game.check(move)
    _call_wrongly(game, move, chance)
    way, seats = chance.randrange(8), Seats(chance.choices(_policies(), k=players))
    is_small = max(*game.armies, game.to_place) < 1000 and len(board.borders) < 200
    if way < 3:
        _search(game, move, chance)
    elif way == 3:
        fault = audit_game(game, 1, 20 if is_small else 2)[1]
        assert fault in (None, "a feature is out of range"), fault  # as with a bonus of 10,000
    elif way == 4 and is_small:
        assert abs(sum(share for share, _ in game.outcomes(move)) - 1) < 1e-9
        seats.after_turn(game.with_guessed_secrets(game.mover, 1), 1)
    elif way == 5 and not game.hidden:
        _watch(game, board, players, portals, chance)
    elif way == 6 and not game.hidden:
        playout = Playout(game, seats, 1, True)
        playout.play(move)
        assert playout.log[0][0] == move
    return game.play(move, chance.getrandbits(64))[0]


def core(chance):
    players = chance.choice((2, 2, 3, 4, 8))
    try:
        board = _odd_map(chance)
        closed = chance.choice(((), (), (0,), (1, len(board.borders) - 1)))
        deck = MissionDeck(((0, 0, -1), (0, 0, -2)), ((2, 2),), chance.choice((0, 1, 9)))
        seating = [players, [1] * (players > 2 and chance.random() < 0.3), closed, deck]
        teams = [range(0, players, 2)] if players > 2 and chance.random() < 0.4 else []
        truces = [chance.sample(range(players), 2) for _ in range(chance.choice((0, 0, 1, 3)))]
        portals = chance.sample(range(len(board.borders)), chance.choice((0, 0, 2)))
        seating = _now_and_then([*seating, teams, truces, portals], chance)
        players, _, closed, _, teams, _, portals = seating
        packed = PackedBoard(board, _odd_rules(chance), *seating)
        if chance.random() < 0.25:
            game = Game.deal(packed, _now_and_then(chance.randrange(3), chance), 1)
        else:
            game = _odd_game(packed, board, players, closed, chance)
    except REFUSALS as error:
        raise sr.InputError(error) from None
    for _ in range(8):
        assert abs(sum(load_evaluator().evaluate(game)) - 1) < 1e-6
        if game.phase == OVER:
            assert game.ranking and not game.options()
            break
        game = _exercise(game, board, players, portals, chance)
