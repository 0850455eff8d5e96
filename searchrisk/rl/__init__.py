"""Risk as a PettingZoo environment."""

from searchrisk._plumbing.extras import require

require("pettingzoo", "rl")

from searchrisk.rl.environment import RiskEnv  # noqa: E402

env = RiskEnv  # the name that PettingZoo's own environments use

__all__ = ["RiskEnv", "env"]
