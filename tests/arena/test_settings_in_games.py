"""Matches, records and the environments under teams, fog, trench and portals."""

import numpy as np
import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk import rl
from searchrisk.cli import main
from tests.boards import random_start, row

ALL = {"fog": True, "trench": True, "teams": 2, "portals": 3, "round_limit": 8}


def broken(position):
    raise RuntimeError("no")


def test_bots_listed_side_by_side_are_a_team_and_share_its_wins(tmp_path):
    bots = ["fuzzy:hunter", "threshold", "random", "threshold:1"]
    result = sr.match(bots, 24, teams=2, seed=1, workers=1, record=tmp_path, sprt=(0, 1))
    assert (result.games, result.to_dict()["teams"]) == (24, [[0, 1], [2, 3]])
    assert result.wins[0] == result.wins[1] == 24 - result.wins[2] > 18
    assert result.ratings[0] == result.ratings[1] == pytest.approx(-result.ratings[3])
    records = list(sr.load_records(tmp_path))
    for record in records:
        teams = {frozenset(map(record.seats.get, team)) for team in record.start.teams}
        assert teams == {frozenset(bots[:2]), frozenset(bots[2:])}
    assert [record.seats["red"] for record in records].count("random") == 6
    winners = [set(map(record.seats.get, record.winners)) for record in records]
    assert winners.count(set(bots[:2])) == result.wins[0] - result.unfinished_leads[0]


def test_the_command_shows_the_teams_and_refuses_uneven_ones():
    def run(count):
        options = ["--teams=2", "--games=2", "--workers=1"]
        return CliRunner().invoke(main, ["match", *["threshold"] * count, *options]).output

    assert [line.split()[1] for line in run(4).splitlines()[:5]] == ["team", *"1122"]
    assert "3 bots do not make 2 equal teams" in run(3)


def test_a_team_plays_on_after_one_forfeit_and_loses_after_both():
    start, good = sr.Position.new(4, rules={"teams": 2}, seed=1), sr.make_bot("threshold")
    bots = {"red": sr.make_bot(broken), "green": good}
    bots |= dict.fromkeys(("blue", "yellow"), sr.make_bot(lambda seen: seen.legal_moves()[-1]))
    game = sr.play_game(start, bots | {"yellow": bots["red"], "blue": bots["red"]}, 1)
    assert (game.winners, game.end.round) == (["green"], 1)
    assert [forfeit.player for forfeit in game.ending.forfeits] == ["red", "blue", "yellow"]


@pytest.mark.parametrize("seed", range(16))
def test_a_record_replays_under_any_settings(seed):
    start = random_start(seed, with_settings=True)
    movers = set(start.players) - set(start.lineup.neutral)
    bots = dict.fromkeys(movers, sr.make_bot(("random", "fuzzy:hunter")[seed % 2]))
    game = sr.play_game(start, bots, seed, keep_steps=True)
    record = sr.Record.from_text(sr.Record(start, {}, game.steps, game.ending).to_bytes().decode())
    assert (record.end, record.winners) == (game.end, game.end.winners)


@pytest.mark.parametrize("seed", range(4))
def test_teammates_get_the_same_reward_in_the_environment(seed):
    env, rng, paid = rl.env(4, rules=ALL), np.random.default_rng(seed), {}
    env.reset(seed=seed)
    for agent in env.agent_iter():
        observation, paid[agent], is_over, *_ = env.last()
        assert env.observation_space(agent).contains(observation)
        env.step(None if is_over else rng.choice(np.flatnonzero(observation["action_mask"])))
    assert paid["red"] == paid["green"] == -paid["blue"] == -paid["yellow"] != 0


def test_an_agent_who_is_eliminated_is_paid_when_its_team_wins():
    start = row("r1 b30 g900 y1", rules={"teams": 2, "cards": "none"}, phase="fortify")
    bots = dict.fromkeys(("blue", "green", "yellow"), "threshold")
    env = rl.gym_env(start.players, start.map, start.rules, bots=bots)
    env.reset(seed=1, options={"position": start})
    assert env.step(env.action_space.n - 1)[1:3] == (1, True)
    assert "red" not in env.position.living


def test_an_agent_attacks_through_a_portal_and_sees_the_settings():
    rules = {"portals": 2, "fog": True, "trench": True}
    start = row("r90 b1 b1 b1 b1", rules=rules, portals=["A", "E"], phase="attack")
    env = rl.gym_env(2, start.map, rules, bots={"blue": "random"})
    observation, _ = env.reset(seed=1, options={"position": start})
    hidden, taken, portal = observation[-23:-8].reshape(5, 3).T.tolist()
    assert (hidden, taken, portal) == ([0, 0, 1, 1, 0], [0] * 5, [0.5, 0, 0, 0, 1])
    allowed = [env.action_names[action] for action in np.flatnonzero(env.action_masks())]
    assert allowed == ["attack B from A", "attack portal 2 from portal 1", "stop"]
    observation, *_ = env.step(env.action_names.index(allowed[1]))
    hidden, taken, _ = observation[-23:-8].reshape(5, 3).T.tolist()
    assert (hidden, taken) == ([0, 0, 1, 0, 0], [0, 0, 0, 0, 1])
