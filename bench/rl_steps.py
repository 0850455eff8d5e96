"""Times the RL environments with random legal actions, in CPU time."""

import random
import time
from typing import Any

import click
import numpy as np

from searchrisk.maps.synthetic import random_map
from searchrisk.rl import RiskEnv, RiskVectorEnv

HUNTERS = dict.fromkeys(("blue", "green", "yellow"), "fuzzy:hunter")
TABLES: dict[str, dict[str, Any]] = {
    "classic map, four agents": {},
    "connected fortify, six agents": {"players": 6, "rules": "online"},
    "one agent and three `fuzzy:hunter`": {"bots": HUNTERS},
    "255 territories, four agents": {"map": random_map(255, 1)},
}
BATCHES: dict[str, dict[str, Any]] = {
    "one `random`": {"players": 2, "bots": "random"},
    "three `threshold`": {},
    "three `threshold`, reward from the evaluator": {"reward": "evaluator"},
}
BATCH_SIZE = 256


def steps_a_second(env: RiskEnv, steps: int, samples_space: bool) -> float:
    chance, left = random.Random(1), steps
    began = time.process_time()
    while left:
        env.reset(seed=left)
        for agent in env.agent_iter(left):
            observation, _, terminated, truncated, _ = env.last()
            mask = observation["action_mask"]
            if terminated or truncated:
                action = None
            elif samples_space:
                action = env.action_space(agent).sample(mask)
            else:
                action = chance.choice(mask.nonzero()[0])
            env.step(action)
            left -= 1
    return steps / (time.process_time() - began)


def batch_steps_a_second(batch: RiskVectorEnv, steps: int) -> float:
    """Only `step` is timed: drawing the actions stands in for the learner's own work."""
    chance, seconds, calls = np.random.default_rng(1), 0.0, steps // batch.num_envs
    batch.reset(seed=1)
    for _ in range(calls):
        masks = batch.action_masks()
        actions = (chance.integers(1, 256, masks.shape, np.uint8) * masks).argmax(axis=1)
        began = time.process_time()
        batch.step(actions)
        seconds += time.process_time() - began
    return calls * batch.num_envs / seconds


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--steps", default=30_000, type=click.IntRange(1000))
def main(steps: int) -> None:
    click.echo("| table | steps a second | with `action_space.sample(mask)` |\n| --- | --- | --- |")
    for name, options in TABLES.items():
        plain, sampled = (steps_a_second(RiskEnv(**options), steps, way) for way in (False, True))
        click.echo(f"| {name} | {plain:,.0f} | {sampled:,.0f} |")
    click.echo(f"\n| a batch of {BATCH_SIZE} against | steps a second |\n| --- | --- |")
    for name, options in BATCHES.items():
        speed = batch_steps_a_second(RiskVectorEnv(BATCH_SIZE, **options), 4 * steps)
        click.echo(f"| {name} | {speed:,.0f} |")


if __name__ == "__main__":
    main()
