"""Faults that fuzzing and reading found."""

import codecs
import dataclasses
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk import protocol
from searchrisk._core.battle.chain import fight_chain
from searchrisk._core.battle.endings import list_endings
from searchrisk._plumbing.decoding import decode_text
from searchrisk.battles.dice import Dice
from searchrisk.cli import main
from searchrisk.maps import Continent
from searchrisk.search import Limits
from tests.boards import row


def test_a_request_may_spell_its_id_in_any_case():
    request = {"ID": 7, "position": row("r3 b1").to_dict(), "nodes": 1}
    reply = protocol.answer(json.dumps(request).encode())
    assert (reply["id"], reply["move"]["type"]) == (7, "place")


def test_a_player_who_is_to_pick_a_capital_has_none_yet():
    rules = {"preset": "capitals", "capital_defense_dice": 3}
    fields = {"rules": rules, "capitals": {"red": "A", "blue": "C"}, "phase": "capital"}
    after = row("r3 r3 b3", **fields).apply({"type": "capital", "territory": "B"})
    assert after.capitals == {"red": "B", "blue": "C"}
    assert after == sr.Position.from_dict(after.to_dict())


def test_a_hidden_mission_leaves_no_trace():
    first, second = (
        row("r3 b1", rules="missions", missions={"blue": mission}).seen_by("red")
        for mission in ({"territories": 2}, {"destroy": "red"})
    )
    assert first.game.missions == second.game.missions
    assert first == second


@pytest.mark.parametrize(
    "change",
    [
        {"borders": ((1, 1), (0,))},
        {"borders": ((0, 1), (0,))},
        {"borders": ((2,), (-1,))},
        {"territories": ("A", "B", "C")},
        {"continents": (Continent("X", 1, (0,)),)},
        {"continents": (Continent("X", 1, (0, 1)), Continent("Y", 1, (1,)))},
        {"continents": (Continent("X", 2**31 - 1, (0, 1)),)},
    ],
    ids=str,
)
def test_a_map_that_was_put_together_wrongly_is_refused(change):
    with pytest.raises(sr.InputError, match=r"^map: "):
        sr.Position.new(2, dataclasses.replace(row("r1 b1").map, **change))


def test_the_least_integer_is_no_stack_or_reserve():
    with pytest.raises(ValueError, match="no such battle"):
        list_endings(Dice().model(), -(2**31), 5, 1)
    with pytest.raises(ValueError, match="no such reserve"):
        fight_chain(5, -(2**31), 1, [(3, Dice().rule())])


@pytest.mark.parametrize("mark", [codecs.BOM_UTF8, codecs.BOM_UTF16_LE])
def test_a_file_of_only_a_byte_order_mark_is_empty(mark, caplog):
    assert (decode_text(mark), caplog.text) == ("", "")


@pytest.mark.parametrize(("fields", "status"), [({}, 0), ({"moved": {"\x1b[2J": "x"}}, 2)])
def test_a_position_cannot_steer_the_terminal(fields, status, tmp_path):
    data = sr.Position.new(["\x1b[2J", "b"], seed=1).to_dict() | fields
    (tmp_path / "game.json").write_text(json.dumps(data))
    arguments = ["move", str(tmp_path / "game.json"), "--nodes", "1"]
    result = CliRunner().invoke(main, arguments, color=True)
    assert (result.exit_code, "\x1b[2J" in result.output) == (status, False)
    assert "\\x1b[2J" in result.output


def test_threads_may_share_bots():
    start = sr.Position.new(2, rules={"round_limit": 3}, seed=1)
    bots = {"red": sr.make_bot("expert", Limits(nodes=300)), "blue": sr.make_bot("fuzzy:planner")}

    def play(seed):
        return sr.play_game(start, bots, seed).end, bots["red"].move(start)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(play, range(8))) == list(map(play, range(8)))
