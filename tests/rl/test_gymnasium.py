import multiprocessing
import subprocess
import sys

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import searchrisk as sr
from searchrisk import rl
from tests.boards import classic, row

SHORT = {"players": 3, "rules": {"round_limit": 2}}


def env_at(position, **options):
    env = rl.gym_env(position.players, position.map, position.rules, **options)
    env.reset(seed=1, options={"position": position})
    return env


def draw(masks, rng):
    return (rng.random(masks.shape) * masks).argmax(axis=-1)


@pytest.mark.parametrize("reward", ["result", "evaluator"])
def test_it_passes_gymnasiums_own_check(reward):
    check_env(rl.gym_env(reward=reward), skip_render_check=True)


def test_the_agent_takes_each_seat_unless_the_bots_are_named():
    def seats(bots):
        env = rl.gym_env(3, bots=bots)
        return {env.reset(seed=seed) and env.agent for seed in range(20)}

    assert seats("random") == {"red", "blue", "green"}
    assert seats({"red": "random", "green": "threshold"}) == {"blue"}
    with pytest.raises(sr.InputError, match="each player but one"):
        seats({"red": "random"})


def test_a_masked_action_is_replaced_and_reported():
    env = env_at(row("r5 b1", phase="attack"), bots={"blue": "random"})
    allowed = [env.action_names[action] for action in env.action_masks().nonzero()[0]]
    assert allowed == ["attack B from A", "stop"]
    assert env.step(env.action_names.index("pick B"))[4] == {"masked": True}
    assert env.position.phase == "fortify"
    assert env.step(env.action_names.index("stop"))[4] == {"masked": False}


def test_an_episode_ends_with_the_result():
    env = env_at(row("r500 b1", phase="attack"), bots={"blue": "random"})
    assert env.step(env.action_names.index("attack B from A"))[1:4] == (1, True, False)
    with pytest.raises(sr.InputError, match="call reset"):
        env.step(0)


def test_the_bots_stop_once_the_agent_is_out():
    bots = {"blue": "threshold", "green": lambda position: 1 / 0}
    env = env_at(row("r1 b500 g1000", phase="fortify"), bots=bots)
    assert env.step(env.action_names.index("stop"))[1:3] == (-1, True)
    assert (env.position.to_move, env.action_masks().any()) == ("green", False)


def test_the_reward_from_the_evaluator_tells_nothing_of_a_rivals_cards():
    def rewards(cards):
        position = classic("b2", {"Peru": "r30"}, phase="attack", cards={"blue": cards})
        env = env_at(position, bots={"blue": "random"}, reward="evaluator")
        return env.step(env.action_names.index("attack Brazil from Peru"))[1]

    assert rewards(["cavalry"] * 3) == rewards(["cavalry", "cavalry", "infantry"]) != 0


def test_a_batch_plays_the_same_episodes_as_single_environments():
    batch, rng = rl.vector_env(3, **SHORT, reward="evaluator"), np.random.default_rng(1)
    singles = [rl.gym_env(**SHORT, reward="evaluator") for _ in range(3)]
    firsts = [env.reset(seed=7 + index)[0] for index, env in enumerate(singles)]
    assert np.array_equal(batch.reset(seed=7)[0], firsts)
    ends, episodes = [False] * 3, 0
    for _ in range(200):
        assert np.array_equal(batch.action_masks(), [env.action_masks() for env in singles])
        actions = draw(batch.action_masks(), rng)
        expected = [
            (env.reset()[0], 0, False) if has_ended else env.step(action)[:3]
            for env, action, has_ended in zip(singles, actions, ends, strict=True)
        ]
        observations, rewards, ends, _, info = batch.step(actions)
        for got, wanted in zip(
            (observations, rewards, ends), zip(*expected, strict=True), strict=True
        ):
            assert np.array_equal(got, wanted)
        assert not info["masked"].any()
        episodes += ends.sum()
    assert episodes > 6
    assert np.array_equal(batch.state(), [env.state() for env in singles])


def test_gymnasiums_wrappers_take_a_batch():
    batch = RecordEpisodeStatistics(rl.vector_env(4, **SHORT))
    batch.reset(seed=1)
    for _ in range(100):
        batch.step(batch.action_space.sample())
    assert batch.episode_count > 4
    assert set(batch.return_queue) <= {-1, 1}


@pytest.mark.parametrize("actions", [[0], [0, -1], [0, 10**6], [0.0, 1.0], None])
def test_bad_actions_are_refused_and_the_batch_goes_on(actions):
    batch = rl.vector_env(2)
    batch.reset(seed=1)
    with pytest.raises(sr.InputError, match="expected 2 whole numbers"):
        batch.step(actions)
    assert not batch.step(batch.action_masks().argmax(axis=1))[4]["masked"].any()


def test_after_a_bots_error_a_batch_asks_for_a_reset():
    batch = rl.vector_env(2, 2, bots={"blue": lambda position: 1 / 0})
    batch.reset(seed=1)
    with pytest.raises(ZeroDivisionError):
        for _ in range(100):
            batch.step(batch.action_space.sample())
    with pytest.raises(sr.InputError, match="call reset"):
        batch.step([0, 0])


FORKING = """
import os
from searchrisk import rl
env = rl.env()
for _ in range(3):
    if os.fork() == 0:
        env.reset()
        print(hash(env.position), flush=True)
        os._exit(0)
    os.wait()
"""


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork")
def test_forked_copies_of_an_unseeded_environment_get_different_deals():
    assert len(set(subprocess.check_output([sys.executable, "-c", FORKING]).split())) == 3


def test_a_reset_mask_leaves_the_other_games_as_they_were():
    batch, twin = (RecordEpisodeStatistics(rl.vector_env(3)) for _ in range(2))
    for each in batch, twin:
        each.reset(seed=1)
        for _ in range(5):
            before = each.step(each.env.action_masks().argmax(axis=1))[0]
    after = batch.reset(seed=8, options={"reset_mask": np.array([False, True, False])})[0]
    assert np.array_equal(after, [before[0], rl.gym_env().reset(seed=9)[0], before[2]])
    assert batch.episode_lengths.tolist() == [5, 0, 5]
    steps = [each.step(each.env.action_masks().argmax(axis=1))[0] for each in (batch, twin)]
    assert np.array_equal(steps[0][::2], steps[1][::2])


@pytest.mark.parametrize("mask", [[True], [0, 1], None])
def test_a_bad_reset_mask_is_refused_and_the_batch_goes_on(mask):
    batch = rl.vector_env(2)
    with pytest.raises(sr.InputError, match="call reset"):
        batch.reset(options={"reset_mask": [True, False]})
    batch.reset(seed=1)
    with pytest.raises(sr.InputError, match="reset_mask: expected 2 booleans"):
        batch.reset(options={"reset_mask": mask})
    assert batch.action_masks().any(axis=1).all()


@pytest.mark.parametrize("reward", ["result", "evaluator"])
def test_a_game_that_is_lost_before_the_agents_first_move_counts_as_a_loss(reward):
    env = env_at(row("r500 b1"), bots={"red": "threshold"}, reward=reward)
    assert [env.action_names[action] for action in env.action_masks().nonzero()[0]] == ["stop"]
    assert env.step(env.action_names.index("stop"))[1:] == (-1, True, False, {"masked": False})
    assert not env.action_masks().any()


def test_a_batch_counts_every_deal_under_a_short_goal():
    batch = rl.vector_env(200, 2, rules={"goal": {"territories": 22}}, bots={"red": "threshold"})
    batch.reset(seed=1)
    _, rewards, ends, _, _ = batch.step(batch.action_masks().argmax(axis=1))
    assert ends.sum() > 150  # red begins, and needs one conquest
    assert np.array_equal(rewards, -1.0 * ends)


def test_the_agent_takes_no_seat_that_is_out_in_the_position_given():
    position = row("r5 g5 g1", players=["red", "blue", "green"])
    env = env_at(position, bots="random")
    options = {"position": position}
    assert {env.reset(seed=n, options=options) and env.agent for n in range(20)} == {"red", "green"}
    with pytest.raises(sr.InputError, match="'blue' is out"):
        env_at(position, bots={"red": "random", "green": "random"})
