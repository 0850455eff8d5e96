import signal
import time

import pytest

import searchrisk as sr
from searchrisk._core.players.playout import Playout, Seats
from searchrisk._core.players.policy import Policy
from searchrisk.records import Record
from tests.boards import attack, random_start, row


def seat_all(position, name):
    movers = [player for player in position.players if player not in position.lineup.neutral]
    return dict.fromkeys(movers, sr.make_bot(name))


@pytest.mark.parametrize("name", ["random", "threshold:0.6", "threshold:0"])
def test_simple_bots_play_legal_games_that_replay_under_any_rules(name):
    for seed in range(40):
        start = random_start(seed)
        result = sr.play_game(start, seat_all(start, name), seed, keep_steps=True)
        record = Record.from_text(
            Record(start, {}, result.steps, result.ending).to_bytes().decode()
        )
        assert result.end.phase == "over"
        assert record.end == result.end


def test_habits_agree_with_the_moves_played():
    start = sr.Position.new(4, seed=1)
    result = sr.play_game(start, seat_all(start, "threshold"), 1, keep_steps=True)
    before = list(Record(start, {}, result.steps).positions())
    for player, counts in result.counts.items():
        own = [s for s, at in zip(result.steps, before, strict=False) if at.to_move == player]
        assert counts.moves == len(own)
        assert counts.turns == len({at.round for at in before if at.to_move == player})
        assert counts.attacks == sum(step.move["type"] == "attack" for step in own)
        assert counts.trades == sum(step.move["type"] == "trade" for step in own)
        assert counts.conquests == sum(bool(s.result and s.result["to"] == 0) for s in own)
    assert sum(counts.kills for counts in result.counts.values()) == 3


def test_continents_are_counted_at_the_start_of_each_turn():
    start = sr.Position.from_dict(
        {
            "map": {
                "continents": {name: {"bonus": 1, "territories": [name]} for name in "ABC"},
                "borders": {"A": ["B"], "B": ["A", "C"], "C": ["B"]},
            },
            "players": ["red", "blue"],
            "territories": row("r1 r1 b1").territories,
            "rules": {"round_limit": 5},
        }
    )
    playout = Playout(start.game, Seats([Policy()] * 2), 0)
    playout.run()
    assert [(habits[0], habits[-1]) for habits in playout.habits] == [(5, 10), (5, 5)]


def test_play_turn_stops_when_the_turn_passes():
    seats = Seats([sr.make_bot("random").policy] * 3)
    game = sr.Position.new(3, seed=2, start="claim").game
    movers = []
    for seed in range(42 + 3 + 6):
        movers.append(game.mover)
        game = seats.after_turn(game, seed)
    assert movers == [0, 1, 2] * 17
    assert game.round == 3


def test_dice_do_not_depend_on_how_many_random_numbers_a_bot_draws():
    start = row("r40 b30", phase="attack")
    attacker = sr.make_bot(lambda position: attack("A", "B"))
    compared = 0
    for seed in range(10):
        first, second = (
            sr.play_game(start, {"red": red, "blue": sr.make_bot("random")}, seed, keep_steps=True)
            for red in (sr.make_bot("random"), attacker)
        )
        if first.steps[0].result:
            assert first.steps[0] == second.steps[0]
            compared += 1
    assert compared


def test_a_turn_of_endless_fortifying_is_ended():
    def shuffle(position):
        if position.phase != "fortify":
            return position.legal_moves()[-1]
        source, target = "AB" if position.territories["A"]["armies"] > 1 else "BA"
        return {"type": "fortify", "from": source, "to": target, "armies": 1}

    start = row("r5 r5 b1", rules={"fortify": "unlimited", "round_limit": 1}, phase="fortify")
    bots = {"red": sr.make_bot(shuffle), "blue": sr.make_bot("random")}
    result = sr.play_game(start, bots, 0, keep_steps=True)
    assert [step.move["type"] for step in result.steps[:13]] == ["fortify"] * 12 + ["end_turn"]
    assert not result.ending.forfeits


def test_a_signal_stops_a_long_game_in_the_core():
    start = sr.Position.new(8, rules={"round_limit": 10**6}, seed=0)
    playout = Playout(start.game, Seats([Policy()] * 8), 0)
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.02)
            playout.run()
            time.sleep(5)
    finally:
        signal.signal(signal.SIGALRM, previous)
    assert playout.game.round < 10**6


def test_seats_refuse_what_is_not_a_policy():
    with pytest.raises(TypeError):
        Seats([Policy(), "random"])
    with pytest.raises(ValueError, match="one seat for each player"):
        Playout(sr.Position.new(3).game, Seats([Policy()] * 2), 0)
