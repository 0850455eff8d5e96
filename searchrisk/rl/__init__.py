"""Risk as PettingZoo and Gymnasium environments."""

from searchrisk._plumbing.extras import require

require("pettingzoo", "rl")

from searchrisk.rl.environment import RiskEnv  # noqa: E402
from searchrisk.rl.single import RiskGymEnv  # noqa: E402
from searchrisk.rl.vector import RiskVectorEnv  # noqa: E402

env = RiskEnv  # the name that PettingZoo's own environments use
gym_env = RiskGymEnv
vector_env = RiskVectorEnv

__all__ = ["RiskEnv", "RiskGymEnv", "RiskVectorEnv", "env", "gym_env", "vector_env"]
