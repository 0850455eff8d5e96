"""Times the RL environment's usual loop of last, a random legal action and step, in CPU time."""

import random
import time
from typing import Any

import click

from searchrisk.maps.synthetic import random_map
from searchrisk.rl import RiskEnv

HUNTERS = dict.fromkeys(("blue", "green", "yellow"), "fuzzy:hunter")
TABLES: dict[str, dict[str, Any]] = {
    "classic map, four agents": {},
    "connected fortify, six agents": {"players": 6, "rules": "online"},
    "one agent and three `fuzzy:hunter`": {"bots": HUNTERS},
    "255 territories, four agents": {"map": random_map(255, 1)},
}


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


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--steps", default=50_000, type=click.IntRange(1000))
def main(steps: int) -> None:
    click.echo("| table | steps a second | with `action_space.sample(mask)` |\n| --- | --- | --- |")
    for name, options in TABLES.items():
        plain, sampled = (steps_a_second(RiskEnv(**options), steps, way) for way in (False, True))
        click.echo(f"| {name} | {plain:,.0f} | {sampled:,.0f} |")


if __name__ == "__main__":
    main()
