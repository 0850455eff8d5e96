"""Trains MaskablePPO in duels with the bot `random`, then measures it on deals that it has not seen.

It needs: pip install ".[rl]" sb3-contrib
"""

import time

import click
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

from searchrisk import rl
from searchrisk.arena.statistics import wilson_interval

DUEL = {"players": 2, "bots": "random"}
ENVS = 64
STEPS_BETWEEN_UPDATES = 64  # in each environment
FIRST_TEST_SEED = 10**6  # training uses the seeds below ENVS


def train(minutes: float) -> MaskablePPO:
    envs = make_vec_env(rl.gym_env, ENVS, seed=0, env_kwargs=DUEL | {"reward": "evaluator"})
    model = MaskablePPO(
        "MlpPolicy",
        envs,
        n_steps=STEPS_BETWEEN_UPDATES,
        batch_size=512,
        n_epochs=4,
        learning_rate=1e-3,
        gae_lambda=0.8,  # the evaluator pays for a move at once, so credit need not reach far back
        ent_coef=0.01,
        policy_kwargs={"net_arch": [128, 128]},
        seed=0,
    )
    end = time.monotonic() + 60 * minutes
    while time.monotonic() < end:
        model.learn(ENVS * STEPS_BETWEEN_UPDATES, reset_num_timesteps=False)
    return model


def count_wins(model: MaskablePPO, games: int) -> int:
    """Each environment plays one game, or short games would count for too much."""
    batch = rl.vector_env(games, **DUEL)
    observations, _ = batch.reset(seed=FIRST_TEST_SEED)
    results: dict[int, float] = {}
    while len(results) < games:
        actions, _ = model.predict(observations, action_masks=batch.action_masks())
        observations, rewards, ends, _, _ = batch.step(actions)
        for game in ends.nonzero()[0]:
            results.setdefault(game, rewards[game])
    return sum(result > 0 for result in results.values())


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--minutes", default=10.0, help="How long to train.")
@click.option("--games", default=400, help="How many duels to measure it by.")
def main(minutes: float, games: int) -> None:
    torch.set_num_threads(1)  # the network is too small to gain from more
    model = train(minutes)
    wins = count_wins(model, games)
    low, high = wilson_interval(wins, games)
    click.echo(
        f"After {model.num_timesteps:,} steps it won {wins} of {games} duels: "
        f"{wins / games:.0%} (95% interval {low:.0%} to {high:.0%})"
    )


if __name__ == "__main__":
    main()
