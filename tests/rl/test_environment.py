import pickle

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import searchrisk as sr
from searchrisk.rl import RiskEnv
from tests.boards import attack, classic, random_start, row

# PettingZoo warns about dictionary observations, and names such as "red", in all but its own games.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def last_move(position):
    return position.legal_moves()[-1]


TABLES = [
    {},
    {"players": 2, "rules": "neutral", "start": "claim", "render_mode": "ansi"},
    {"players": 3, "rules": {"preset": "missions", "blizzards": 3}, "bots": {"red": "threshold"}},
    {"players": 3, "rules": {"round_limit": 2}, "bots": {"blue": "easy", "green": last_move}},
]


def env_at(position, **options):
    movers = [name for name in position.players if name not in position.lineup.neutral]
    env = RiskEnv(movers, position.map, position.rules, **options)
    env.reset(seed=1, options={"position": position})
    return env


def offered(env):
    return [env.action_names[action] for action in env.last()[0]["action_mask"].nonzero()[0]]


def act(env, *names):
    for name in names:
        env.step(env.action_names.index(name))


def endings(env):
    results = {}
    while env.agents and any(env.last()[2:4]):
        results[env.agent_selection] = env.last()[1:4]
        env.step(None)
    return results


@pytest.mark.parametrize("options", TABLES)
def test_it_passes_pettingzoos_own_tests(options):
    api_test(RiskEnv(**options), num_cycles=500)
    seed_test(lambda: RiskEnv(**options), num_cycles=100)


@pytest.mark.parametrize("seed", range(12))
def test_the_mask_offers_exactly_the_legal_moves_under_any_rules(seed):
    env, rng = env_at(random_start(seed)), np.random.default_rng(seed)
    previous = None
    for agent in env.agent_iter(400):
        observation, _, terminated, truncated, _ = env.last()
        assert env.observation_space(agent).contains(observation)
        if terminated or truncated:
            env.step(None)
            continue
        if (position := env.position) != previous:
            moves = [position.write_move(option[:4]) for option in position.game.options()]
            names = {name for name in offered(env) if not name.startswith("amount")}
            assert names == {first_action(move) for move in moves} - {None}
        previous = position
        env.step(rng.choice(observation["action_mask"].nonzero()[0]))


def first_action(move):
    if move["type"] == "attack":
        return f"attack {move['to']} from {move['from']}"
    if move["type"] == "trade":
        return trade_name(card.partition(":")[0] for card in move["cards"])
    if move["type"].startswith("end_"):
        return "stop"
    territory = move.get("from", move.get("territory"))
    return territory and f"pick {territory}"


def trade_name(kinds):
    return "trade " + ", ".join(
        sorted(kinds, key=["infantry", "cavalry", "artillery", "wild"].index)
    )


def test_each_set_has_its_own_action_and_spends_an_owned_card():
    hand = [
        "infantry",
        "infantry",
        "infantry",
        "infantry:A",
        "cavalry",
        "artillery",
        "wild",
        "wild",
    ]
    position = row("r1 b1", cards={"red": hand})
    env = env_at(position)
    assert set(offered(env)) == {first_action(move) for move in position.legal_moves()}
    act(env, "trade infantry, infantry, infantry")
    assert env.position.territories["A"]["armies"] == 3


def test_a_fortification_takes_a_source_a_target_and_an_amount():
    env = env_at(row("r10 r1 r1 b1", phase="fortify", rules={"fortify": "connected"}))
    assert offered(env) == ["pick A", "stop"]
    act(env, "pick A")
    assert offered(env) == ["pick B", "pick C"]
    act(env, "pick C", "amount 2/4")
    assert (env.position.game.armies, env.agent_selection) == ([5, 1, 6, 1], "blue")


def test_the_fallen_get_minus_one_and_the_winner_one():
    env = env_at(row("r500 b1 g1", phase="attack"))
    act(env, "attack B from A")
    assert endings(env) == {"blue": (-1, True, False)}
    act(env, "amount 4/4", "attack C from B")
    assert endings(env) == {"red": (1, True, False), "green": (-1, True, False)}


def test_at_the_round_limit_the_leader_wins_on_points():
    env = env_at(row("r1 b2", phase="fortify", to_move="blue", rules={"round_limit": 1}))
    act(env, "stop")
    assert endings(env) == {"red": (-1, True, False), "blue": (1, True, False)}


def test_an_action_sampled_without_a_mask_is_legal_as_rllibs_check_needs():
    env = RiskEnv()
    env.reset(seed=1)
    for agent in env.agent_iter(200):
        action = env.action_space(agent).sample()
        assert env.last()[0]["action_mask"][action]
        env.step(action)


def test_the_state_is_every_players_observation():
    env = env_at(classic("b1", {"Peru": "r3"}, cards={"blue": ["wild"]}))
    seen = [env.observe(agent)["observation"] for agent in ("red", "blue")]
    assert env.state().tolist() == np.concatenate(seen).tolist()
    assert env.state_space.contains(env.state())


def test_each_agents_rewards_from_the_evaluator_add_up_to_its_result_less_its_first_worth():
    position = row("r9 b5 g7 r2", phase="attack", rules={"round_limit": 5})
    env, totals = env_at(position, reward="evaluator"), dict.fromkeys(position.players, 0.0)
    paid = 0
    for agent in env.agent_iter():
        observation, reward, terminated, _, _ = env.last()
        totals[agent] += reward
        paid += reward != 0
        env.step(None if terminated else observation["action_mask"].argmax())
    winner = env.position.ranking[0]
    assert paid > len(totals)
    assert totals == pytest.approx(
        {name: 2 * ((name == winner) - chance) for name, chance in sr.evaluate(position).items()}
    )


def test_an_agent_sees_its_own_cards_and_only_the_number_of_others():
    def seen(red, blue):
        position = classic("b1", {"Peru": "r3"}, cards={"red": [red], "blue": [blue]})
        return env_at(position).observe("red")["observation"].tolist()

    assert seen("wild", "wild") == seen("wild", "cavalry:Peru") != seen("cavalry", "wild")


def test_the_observation_starts_with_each_territory_from_the_agents_seat():
    observed = env_at(row("r10 b30")).observe("blue")
    assert observed["observation"][:16].reshape(2, 8)[:, :3].tolist() == [[0, 1, 0.5], [1, 0, 0.75]]
    assert not observed["action_mask"].any()


@pytest.mark.parametrize("action", [-1, 1, 10**30, None, 0.0, "stop"])
def test_an_action_outside_the_mask_is_refused_and_changes_nothing(action):
    env = env_at(position := row("r1 b1"))
    with pytest.raises(sr.IllegalMoveError, match="not in red's mask"):
        env.step(action)
    assert (env.position, offered(env)) == (position, ["pick A"])


def test_a_game_that_the_bots_win_first_is_an_episode_of_one_step():
    env = env_at(row("r500 b1 g1"), bots={"red": "threshold"})
    assert (env.position.winner, env.last()[1:4]) == ("red", (0, False, False))
    assert (offered(env), env.observe("green")["action_mask"].any()) == (["stop"], False)
    act(env, "stop")
    assert endings(env) == {"blue": (-1, True, False), "green": (-1, True, False)}
    api_test(RiskEnv(3, rules={"goal": {"territories": 16}}, bots={"red": "threshold"}), 100)


def test_an_agent_that_falls_before_anyone_has_moved_still_gets_its_loss():
    def kill_blue(position):
        return attack("A", "B") if "blue" in position.living else last_move(position)

    env = env_at(row("r50 b1 g500", phase="attack"), bots={"red": kill_blue})
    act(env, offered(env)[0])
    assert endings(env) == {"blue": (-1, True, False)}


def test_a_pickled_environment_has_the_same_table():
    assert pickle.loads(pickle.dumps(RiskEnv(2, bots={"red": "random"}))).possible_agents == [
        "blue"
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bots": {"purple": "random"}}, "purple"),
        ({"players": 2, "bots": {"red": "random", "blue": "random"}}, "at least one player"),
        ({"rules": "neutral", "bots": {"neutral": "random"}}, "never moves"),
        ({"amounts": 1}, "amounts"),
        ({"bots": "random"}, "a bot for each player's name"),
        ({"reward": "armies"}, "reward"),
        ({"evaluator": "handset"}, "reward='evaluator'"),
    ],
)
def test_a_bad_table_is_refused(options, cause):
    with pytest.raises(sr.InputError, match=cause):
        RiskEnv(**options)
