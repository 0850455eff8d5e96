import sys

import pytest

import searchrisk as sr
from tests.boards import attack, row

STOP = {"type": "end_attack"}


def test_threshold_attacks_only_when_the_odds_pass_it():
    position = row("r11 b10", phase="attack")  # 56.8%
    assert sr.make_bot("threshold:0.56").move(position) == attack("A", "B")
    assert sr.make_bot("threshold:0.58").move(position) == STOP


def test_threshold_leaves_a_conquest_that_would_be_taken_back():
    bot = sr.make_bot("threshold:0.6")
    assert bot.move(row("r6 b1 b2", phase="attack")) == attack("A", "B")
    assert bot.move(row("r6 b1 b20", phase="attack")) == STOP


def test_random_makes_every_attack_and_repeats_with_a_seed():
    position, bot = row("b1 r5 b9 r2", phase="attack"), sr.make_bot("random")
    runs = []
    for _ in range(2):
        bot.new_game(7)
        runs.append([str(bot.move(position)) for _ in range(100)])
    assert runs[0] == runs[1]
    assert set(runs[0]) == set(map(str, position.legal_moves()))


def test_a_variation_of_a_personality_plays_differently():
    names = ("fuzzy:hunter", "fuzzy:hunter~7", "fuzzy:hunter~7")
    plain, varied, again = (sr.match([n, "threshold"], 20, seed=1, workers=1).habits for n in names)
    assert plain != varied == again


def test_a_seats_own_limit_replaces_those_of_the_match():
    def play(name, **limits):
        options = {"rules": {"round_limit": 4}, "seed": 1, "workers": 1}
        return sr.match([name, "threshold"], 2, **options, **limits).habits

    assert play("expert:nodes=300", depth=1) == play("expert", nodes=300) != play("expert", depth=1)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("randon", "did you mean 'random'"),
        ("", "unknown bot"),
        ("random:1", "no setting"),
        ("threshold:60", "from 0 to 1"),
        ("threshold:nan", "from 0 to 1"),
        ("threshold:high", "from 0 to 1"),
        ("fuzzy", "turtle"),
        ("fuzzy:turtel", "did you mean 'turtle'"),
        ("expert:node=5", "did you mean 'nodes'"),
        ("expert:nodes=many", "nodes: expected a whole number"),
        ("expert:time=0", "time: expected seconds"),
        ("hard:evaluator=missing.weights", "missing.weights"),
        ("cmd:", "give a command"),
        ("cmd:no-such-program-here", "no program"),
        ("cmd:'unclosed", "quotation"),
        ("python:no_such_module:Bot", "No module named"),
        ("python:json:Missing", "no attribute 'Missing'"),
        ("python:json:JSONDecoder", "no method move"),
        ("missing.py", "No such file"),
        (3, "no method move"),
    ],
)
def test_a_bad_bot_is_refused_with_the_cause(name, cause):
    with pytest.raises(sr.InputError, match=cause):
        sr.make_bot(name)


@pytest.mark.parametrize(
    "name", ["{}/mine.py", "{}/mine.py:Mine", "python:{}/mine.py:Mine", "python:mine:Mine"]
)
def test_a_python_class_loads_from_a_file_or_a_module(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "mine.py").write_text("class Mine:\n def move(self, p): return p.legal_moves()[0]")
    assert sr.make_bot(name.format(tmp_path)).move(row("r3 b1", phase="attack")) == attack("A", "B")


def test_an_untrusted_name_cannot_reach_a_file_or_code(tmp_path):
    script = tmp_path / "mine.py"
    script.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (tmp_path / "mine.fuzzy").write_text("")
    for name in (
        "cmd:true",
        " CMD:true",
        f"python:{script}",
        str(script),
        f"fuzzy:{tmp_path}/mine.fuzzy",
        f"fuzzy:{tmp_path}/mine.fuzzy~1",
        f"expert:evaluator={script}",
        "expert:time=1000",
        "expert:threads=64",
    ):
        with pytest.raises(sr.InputError, match="only a built-in bot"):
            sr.make_bot(name, trusted=False)
    assert not (tmp_path / "ran").exists()
    for name in ("random", "threshold:0.7", "fuzzy:turtle~3", "easy", "hard:evaluator=handset"):
        assert sr.make_bot(name, trusted=False).move(row("r1 b1", phase="attack")) == STOP


def test_a_bot_never_sees_another_players_cards_or_mission():
    seen = []

    def spy(position):
        seen.append(position.to_dict())
        return sr.make_bot("threshold").move(position)

    start = sr.Position.new(3, rules="missions", seed=3)
    others = dict.fromkeys(start.players, sr.make_bot("threshold"))
    sr.play_game(start, others | {"red": sr.make_bot(spy)}, 0)
    assert all(list(view["missions"]) == ["red"] for view in seen)
    assert {type(view["cards"]["blue"] or 0) for view in seen} == {int}
    assert any(view["cards"]["blue"] for view in seen)
