"""Prints a digest of each of some seeded games and searches, to compare between builds."""

import hashlib
import itertools

import searchrisk as sr
from searchrisk.search import Limits

BOTS = ("expert", "fuzzy:hunter", "easy", "threshold", "hard", "random")
PRESETS = ("classic", "neutral", "risiko", "online", "balanced", "capitals", "missions")
HOUSE_RULES = ({"faces": 8, "ties": "attacker"}, {"blizzards": 3, "fortify": "unlimited"})


def digest(found: object) -> str:
    return hashlib.sha256(repr(found).encode()).hexdigest()[:12]


def main() -> None:
    variants = [{"preset": preset} for preset in PRESETS] + list(HOUSE_RULES)
    for seed, (rules, players) in enumerate(zip(variants, itertools.cycle((6, 2, 4, 3, 5)))):
        start = sr.Position.new(players, rules={**rules, "round_limit": 20}, seed=seed)
        bots = {
            player: sr.make_bot(name, Limits(nodes=100))
            for player, name in zip(start.players[:players], BOTS, strict=False)
        }
        steps = sr.play_game(start, bots, seed, keep_steps=True).steps
        middle = start
        for step in steps[: len(steps) // 2]:
            middle = middle.replay(step.move, result=step.result, card=step.card)
        # A float's repr holds all its bits.
        found = sr.best_move(middle, nodes=12_000).to_dict() | {"time": None}
        print(rules, len(steps), digest([step.move for step in steps]), digest(found))


if __name__ == "__main__":
    main()
