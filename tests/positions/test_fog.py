"""What a view holds, and that nothing out of sight reaches a player."""

import json
import pickle
import random

import numpy as np
import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk import protocol, rl
from searchrisk._core.players.playout import Playout, Seats
from searchrisk.cli import main
from searchrisk.prolog import to_prolog
from tests.boards import conquer, random_start, row

FOG = {"fog": True}
SCRIPTED = ("random", "threshold", "fuzzy:hunter", "fuzzy:planner", "fuzzy:leveller")


def midgames(count, every=9, **rules):
    """Whole positions, in every phase, of games under fog and any other settings."""
    for seed in range(count):
        fixed = FOG | {"show_totals": False, "neutral_batch": 0} | rules
        start = random_start(seed, with_settings=True, **fixed)
        movers = set(start.players) - set(start.lineup.neutral)
        bots = dict.fromkeys(movers, sr.make_bot("fuzzy:builder"))
        record = sr.Record(start, steps=sr.play_game(start, bots, seed, keep_steps=True).steps)
        for position in list(record.positions())[:-1:every]:
            if position.phase != "claim":
                yield sr.Position.from_dict(position.to_dict())  # which sorts the hands


def scrambled(position, viewer, chance):
    """With other owners and armies in the fog, and the same players alive."""
    data = position.to_dict()
    moving = {*(position.occupy or {}).values(), *position.taken}
    names = [name for name in position.seen_by(viewer).hidden if name not in moving]
    owners = [data["territories"][name]["owner"] for name in names]
    owners = [*set(owners), *chance.choices(owners, k=len(owners) - len(set(owners)))]
    for name, owner in zip(chance.sample(names, len(names)), owners, strict=True):
        data["territories"][name] = {"owner": owner, "armies": chance.randint(1, 40)}
    return sr.Position.from_dict(data)


def totals_of(position):
    totals = {name: {"territories": 0, "armies": 0} for name in position.players}
    for held in position.territories.values():
        totals[held["owner"]]["territories"] += 1
        totals[held["owner"]]["armies"] += held["armies"]
    return totals


def guessed(view, seed):
    return sr.Position(view.lineup, view.game.with_guessed_secrets(view.game.mover, seed))


def test_a_player_sees_on_and_beside_their_sides_territories():
    board = "r1 b2 b3 b4 g5 b6 b7"
    view = row(board, rules=FOG).seen_by("red")
    assert (list(view.territories), view.hidden) == (["A", "B"], list("CDEFG"))
    assert (view.totals, view.viewer, view.living) == ({}, "red", ["red", "blue", "green"])
    assert view.game.armies == [1, 2, 0, 0, 0, 0, 0]
    assert row(board, rules=FOG, teams=[["red", "green"]]).seen_by("red").hidden == ["C", "G"]
    assert row(board, rules=FOG, portals=["A", "G"]).seen_by("red").hidden == list("CDEF")
    assert row(board).seen_by("red").hidden == []


def test_nothing_is_hidden_while_claiming_or_after_the_end():
    assert row("r1 b1 b1 -", rules=FOG, phase="claim").seen_by("red").hidden == []
    assert row("r1 b1 b1", rules=FOG, phase="over").seen_by("red").hidden == []


def test_a_view_tells_who_is_out_and_the_totals_only_where_the_game_shows_them():
    fields = {"players": ["red", "blue", "green"], "rules": FOG}
    view = row("r1 b2 b3", **fields).seen_by("red")
    assert view.to_dict()["totals"] == {"green": {"territories": 0, "armies": 0}}
    assert sr.Position.from_dict(view.to_dict()).living == ["red", "blue"]
    whole = row("r1 b2 b3 g4", rules=FOG | {"show_totals": True})
    assert whole.seen_by("red").totals == totals_of(whole)
    some = row("r1 b2 b3 g4", rules=FOG, totals={"blue": {"armies": 5}})
    assert some.seen_by("red").totals == {"blue": {"armies": 5}}


def test_a_conquest_in_a_view_uncovers_nothing_and_kills_nobody():
    view = row("r9 b1 b2 g3", rules=FOG, phase="attack").seen_by("red")
    after = conquer(view, "A", "B")
    assert (after.hidden, after.living) == (["C", "D"], ["red", "blue", "green"])
    assert sr.Position.from_dict(after.to_dict()) == after


def test_a_view_tells_no_moves_of_a_foe():
    view = row("r1 b2 b3", rules=FOG, to_move="blue").seen_by("red")
    assert (view.to_dict()["viewer"], "to_place" in view.to_dict()) == ("red", False)
    for ask in view.legal_moves, lambda: sr.best_move(view, nodes=10):
        with pytest.raises(sr.InputError, match="what 'red' sees"):
            ask()
    bots = dict.fromkeys(view.players, sr.make_bot("random"))
    with pytest.raises(sr.InputError, match="starts from the whole board"):
        sr.play_game(view, bots, 1)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"rules": "classic"}, "hidden: it needs the rule `fog`"),
        ({"hidden": ["B", "C", "D"]}, "'B' is also in `territories`"),
        ({"phase": "claim"}, "nothing is hidden while"),
        ({"totals": {"red": {"armies": 9}}}, "armies of 'red' that are not seen"),
        ({"totals": {"blue": {"armies": 1}}}, "'blue' is seen to have more armies"),
        ({"totals": {"blue": {"territories": 4}}}, "'blue' cannot hold that many"),
        ({"totals": {"blue": {"territories": 3, "armies": 3}}}, "do not fit"),
        ({"totals": {"blue": {"territories": 3}}}, "too few territories are hidden"),
        ({"totals": {"blue": {"armies": 2}, "green": {"armies": 1}}}, "without an owner"),
        ({"territories": {"A": {"owner": "red", "armies": 1}}}, "territories: missing 'B'"),
    ],
)
def test_a_view_that_no_board_fits_is_refused(fields, message):
    data = row("r1 b2 b3 g4", rules=FOG).seen_by("red").to_dict()
    with pytest.raises(sr.InputError, match=message):
        sr.Position.from_dict(data | fields)


def test_a_sheet_marks_hidden_territories_or_leaves_them_blank():
    view = sr.Position.new(6, rules={**FOG, "goal": "capitals"}, seed=3).seen_by("red")
    fields = {"rules": view.rules, "players": view.players}
    assert set(view.hidden) & set(view.capitals.values())
    for mark in ",hidden,,", ",?,?,", ",Fog,,":
        sheet = view.to_sheet().replace(",hidden,,", mark)
        assert sr.Position.from_text(sheet, **fields) == view
    assert sr.Position.from_text(view.to_sheet().replace(",hidden,,\n", ",,,\n"), **fields) == view
    with pytest.raises(sr.InputError, match="list them"):
        sr.Position.from_text(view.to_sheet(), rules=view.rules)


def test_the_commands_print_a_view_and_take_totals(tmp_path):
    run, rules = CliRunner().invoke, '--rules={"fog": true}'
    printed = run(main, ["new", rules, "--players=6", "--seed=3", "--seen-by=red"]).output
    (file := tmp_path / "view.json").write_text(printed)
    facts = run(main, ["facts", str(file), "--totals=blue=7/20,green=/20"]).output
    assert facts.count("\nhidden(") == len(json.loads(printed)["hidden"]) > 0
    assert [line for line in facts.splitlines() if line.startswith("total(")] == [
        "total('blue', territories, 7).",
        "total('blue', armies, 20).",
        "total('green', armies, 20).",
    ]
    assert "what 'red' sees" in run(main, ["move", str(file), "--to-move=blue"]).output


@pytest.mark.parametrize("show_totals", [False, True])
def test_every_guess_fits_the_view(show_totals):
    differing = 0
    for whole in midgames(8, show_totals=show_totals):
        view = whole.seen_by(whole.to_move)
        assert view.game.options() == whole.game.options()
        one, other = guessed(view, 1), guessed(view, 2)
        assert one.seen_by(view.to_move) == view
        assert (one.hidden, one.living) == ([], whole.living)
        assert not show_totals or totals_of(one) == totals_of(whole)
        differing += one.territories != other.territories
    assert differing > 50


def test_guessed_realms_hang_together_and_their_stacks_are_uneven():
    totals = {name: {"territories": 9, "armies": 90} for name in ("blue", "green")}
    whole = row(
        "b10 " * 9 + "g10 " * 9 + "r1", rules=FOG, round=20, portals=["A", "S"], totals=totals
    )
    samples = [guessed(whole.seen_by("red"), seed).game for seed in range(40)]
    changes = [np.count_nonzero(np.diff(game.owners[:18])) for game in samples]
    assert np.mean(changes) < 6.5  # 9 if the owners were shuffled
    assert np.mean([np.median(game.armies[1:17]) for game in samples]) < 5


def test_every_players_view_is_blind_to_the_fog_and_is_stored_whole():
    chance = random.Random(1)
    for whole in midgames(10, every=13):
        for player in whole.players:
            view, other = whole.seen_by(player), scrambled(whole, player, chance).seen_by(player)
            assert (view, view.to_dict()) == (other, other.to_dict())
            assert pickle.loads(pickle.dumps(view)) == view == view.seen_by(player)


def answers(position, bots):
    def ask(**request):
        line = json.dumps({"position": position.to_dict(), **request})
        return protocol.answer(line.encode())

    yield ask(ask="view"), ask(ask="legal_moves")
    yield to_prolog(position), guessed(position, 5).to_dict()
    for bot in bots:
        bot.new_game(1)
        yield bot.move(position)
        seats = [bot.policy if name == position.to_move else None for name in position.players]
        playout = Playout(position.game, Seats(seats), 1, True)
        playout.run()
        yield playout.log[0]


def test_nothing_in_the_fog_changes_what_a_bot_or_an_interface_gives():
    chance, bots, changed = random.Random(2), [*map(sr.make_bot, SCRIPTED)], 0
    for whole in midgames(8, every=37):
        other = scrambled(whole, whole.to_move, chance)
        assert list(answers(whole, bots)) == list(answers(other, bots))
        changed += whole != other
    assert changed > 20


def test_the_referee_and_the_environment_show_a_bot_only_its_view():
    seen, stand_in = [], sr.make_bot("threshold")

    def watcher(position):
        seen.append(position)
        return stand_in.move(position)

    rules = FOG | {"round_limit": 5}
    start = sr.Position.new(6, rules=rules, seed=1)
    bots = dict.fromkeys(start.players, stand_in) | {"blue": sr.make_bot(watcher)}
    record = sr.Record(start, steps=sr.play_game(start, bots, 1, keep_steps=True).steps)
    assert seen == [view for view in list(record.views("blue"))[:-1] if view.to_move == "blue"]
    seen.clear()
    rl.env(6, rules=rules, bots={"red": watcher}).reset(seed=1)
    assert seen and all(view.hidden and view.viewer == "red" for view in seen)


def test_nothing_in_the_fog_changes_an_observation():
    chance, changed = random.Random(3), 0
    for whole in midgames(8, every=41, neutrals=0):
        if whole.living != list(whole.players):
            continue
        env = rl.env(whole.players, whole.map, whole.rules)
        for agent in whole.players:
            views = []
            for position in whole, (other := scrambled(whole, agent, chance)):
                env.reset(seed=1, options={"position": position})
                views.append([part.tolist() for part in env.observe(agent).values()])
            assert views[0] == views[1]
            changed += whole != other
    assert changed > 20
