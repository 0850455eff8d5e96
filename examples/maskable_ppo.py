"""Trains MaskablePPO in duels with the bot `random`, then measures it on new deals.

It needs: pip install ".[rl]" sb3-contrib
"""

import time
from typing import Any

import click
import gymnasium
import numpy as np
import torch
from gymnasium.wrappers import TimeLimit
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

import searchrisk as sr
from searchrisk import rl
from searchrisk.arena.statistics import wilson_interval

DUEL = {"players": 2, "bots": "random"}
BORDERS = sr.load_map("classic").borders
COLUMNS = 8  # of a territory in a duel's observation: mine, theirs, armies and five more
WIDTH = 16
ENVS = 32
STEPS_BETWEEN_UPDATES = 32  # in each environment
LONGEST_GAME = 2000  # steps; a beginner can drag a game out for hundreds of rounds
LONGEST_LESSON = (
    400  # steps of a game in training, so that a few long ones do not crowd out the rest
)
FIRST_LEARNING_RATE = 3e-3  # it falls to 0 as the time runs out
FIRST_TEST_SEED = 10**6  # training uses the seeds below ENVS


class BoardNetwork(nn.Module):
    """Judges every territory with the same weights, so what it learns in Peru holds in Siam."""

    latent_dim_vf = 2 * WIDTH

    def __init__(self, inputs: int, actions: int) -> None:
        super().__init__()
        pairs = [(source, target) for source, targets in enumerate(BORDERS) for target in targets]
        self.sources, self.targets = torch.tensor(pairs).T
        self.adjacency = torch.zeros(len(BORDERS), len(BORDERS))
        self.adjacency[self.sources, self.targets] = 0.5
        self.parts = [len(BORDERS) * COLUMNS, inputs - len(BORDERS) * COLUMNS]
        self.read_turn = nn.Linear(self.parts[1], WIDTH)
        self.read_territory = nn.Linear(COLUMNS + 4, WIDTH)
        self.score_territory = nn.Linear(WIDTH, 3)  # to pick, to attack from, to attack
        self.score_others = nn.Linear(2 * WIDTH, actions - len(BORDERS) - len(pairs))
        self.latent_dim_pi = actions

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        """Each action's logit, and a summary of the position for the critic."""
        board, turn = observations.split(self.parts, dim=1)
        board = board.unflatten(1, (-1, COLUMNS))
        owners, armies = board[..., :2], board[..., 2:3]
        nearby = self.adjacency @ torch.cat([owners, owners * armies], dim=2)
        turn = self.read_turn(turn)
        territories = (
            self.read_territory(torch.cat([board, nearby], dim=2)) + turn[:, None]
        ).relu()
        summary = torch.cat([territories.mean(dim=1), turn.relu()], dim=1)
        pick, source, target = self.score_territory(territories).unbind(dim=2)
        attacks = source[:, self.sources] + target[:, self.targets]
        return torch.cat([pick, attacks, self.score_others(summary)], dim=1), summary

    def forward_actor(self, observations: Tensor) -> Tensor:
        return self.forward(observations)[0]

    def forward_critic(self, observations: Tensor) -> Tensor:
        return self.forward(observations)[1]


class BoardPolicy(MaskableActorCriticPolicy):
    def _build_mlp_extractor(self) -> None:
        self.mlp_extractor = BoardNetwork(self.features_dim, int(self.action_space.n))

    def _build(self, lr_schedule: Schedule) -> None:
        super()._build(lr_schedule)
        self.action_net = nn.Identity()  # the network already gives logits


class PayForLand(gymnasium.Wrapper):
    """Adds the change in the agent's share of the territories to each reward.

    Once a game is as good as won, the evaluator has nothing left to pay for finishing it.
    """

    def reset(self, **options: Any) -> tuple[Any, ...]:
        observation, info = self.env.reset(**options)
        self.share = self.share_in(observation)
        return observation, info

    def step(self, action: int) -> tuple[Any, ...]:
        observation, reward, *rest = self.env.step(action)
        before, self.share = self.share, self.share_in(observation)
        return observation, reward + self.share - before, *rest

    @staticmethod
    def share_in(observation: np.ndarray) -> float:
        return float(observation[len(BORDERS) * COLUMNS])  # the first value after the territories


def make_env() -> TimeLimit:
    return TimeLimit(PayForLand(rl.gym_env(**DUEL, reward="evaluator")), LONGEST_LESSON)


def train(minutes: float) -> MaskablePPO:
    end = time.monotonic() + 60 * minutes

    def share_of_time_left() -> float:
        return max(0.0, end - time.monotonic()) / (60 * minutes)

    model = MaskablePPO(
        BoardPolicy,
        make_vec_env(make_env, ENVS, seed=0),
        n_steps=STEPS_BETWEEN_UPDATES,
        batch_size=256,
        n_epochs=3,
        learning_rate=lambda _: FIRST_LEARNING_RATE * share_of_time_left(),
        gae_lambda=0.8,  # the evaluator pays for a move at once, so credit need not reach far back
        ent_coef=0.003,
        policy_kwargs={"ortho_init": False},
        seed=0,
    )
    return model.learn(10**12, callback=lambda *_: share_of_time_left() > 0)


def count_wins(model: MaskablePPO, games: int) -> int:
    """Each environment's first game counts, and one that is too long counts as lost."""
    batch = rl.vector_env(games, **DUEL)
    observations, _ = batch.reset(seed=FIRST_TEST_SEED)
    actions, playing, wins = np.zeros(games, int), np.ones(games, bool), 0
    for _ in range(LONGEST_GAME):
        masks = batch.action_masks()[playing]
        actions[playing], _ = model.predict(observations[playing], action_masks=masks)
        observations, rewards, ends, _, _ = batch.step(actions)
        wins += int((rewards[playing] > 0).sum())
        playing &= ~ends
        if not playing.any():
            break
    return wins


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option(
    "--minutes", default=10.0, type=click.FloatRange(0, min_open=True), help="How long to train."
)
@click.option("--games", default=400, help="How many duels to measure it by.")
def main(minutes: float, games: int) -> None:
    # The network is so small that threads and oneDNN cost more than they save.
    torch.set_num_threads(1)
    torch.backends.mkldnn.enabled = False
    model = train(minutes)
    wins = count_wins(model, games)
    low, high = wilson_interval(wins, games)
    click.echo(
        f"After {model.num_timesteps:,} steps it won {wins} of {games} duels: "
        f"{wins / games:.0%} (95% interval {low:.0%} to {high:.0%})"
    )


if __name__ == "__main__":
    main()
