"""How readily a clone starts campaigns, which overrule its attack rules."""

from collections.abc import Sequence

from searchrisk._core.game.rules import MoveKind
from searchrisk.anfis.examples import Choice
from searchrisk.fuzzy import Personality
from searchrisk.fuzzy.rulebase import Decision

CAMPAIGNS = ("hunt", "conquer", "raid")
# Weights for `ALWAYS ... IS never`. The standard rules never overcome the first.
RELUCTANCES = (20.0, 4.0, 2.5, 1.6, 1.0, 0.6)
MISSED_STOP = 4  # a campaign that the player did not fight costs this many that were fought


def fit_campaigns(personality: Personality, choices: Sequence[Choice]) -> Personality:
    """Gives each kind of campaign the reluctance whose battles best match the player's."""
    rules = {decision.name: decision for decision in personality.decisions}
    idle = personality.with_decision(Decision("attack", ()))
    for name in CAMPAIGNS:
        idle = idle.with_decision(Decision(name, ()))
    for name in CAMPAIGNS:
        trials = [_with_reluctance(rules[name], weight) for weight in RELUCTANCES]
        best = max(trials, key=lambda trial: _merit(idle.with_decision(trial), choices))
        personality, idle = personality.with_decision(best), idle.with_decision(best)
    return personality


def _with_reluctance(decision: Decision, weight: float) -> Decision:
    rules = (rule if rule.condition else rule._replace(weight=weight) for rule in decision.rules)
    return decision._replace(rules=tuple(rules))


def _merit(campaigner: Personality, choices: Sequence[Choice]) -> int:
    policy, merit = campaigner.policy(), 0
    for game, attack in choices:
        move = policy.move(game, 0)
        if move[0] == MoveKind.ATTACK:
            merit += -MISSED_STOP if attack is None else move[1:3] == attack
    return merit
