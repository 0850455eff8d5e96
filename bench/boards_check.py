"""Compares the review from boards alone with the full review, on games between levels."""

import argparse
import itertools
import time
from typing import NamedTuple

import searchrisk as sr
from searchrisk.reviews import Decision

LEVELS = ("expert", "easy", "medium", "hard")
FLAGGED = ("blunder", "mistake")


class Turn(NamedTuple):
    level: str
    luck: float
    full: str  # the worst grade in the full review
    from_boards: str


def worst_grade(decisions: list[Decision]) -> str:
    grades = {each.grade for each in decisions}
    return next((grade for grade in FLAGGED if grade in grades), "good" if grades else "ungraded")


def compare(seed: int, players: int, nodes: int | None) -> list[Turn]:
    start = sr.Position.new(players, rules={"round_limit": 20}, seed=seed)
    levels = [LEVELS[0], *(LEVELS[1 + (seed + n) % 3] for n in range(players - 1))]
    seats = {name: levels[(seed + n) % players] for n, name in enumerate(start.players)}
    bots = {name: sr.make_bot(f"{level}:nodes=1000") for name, level in seats.items()}
    record = sr.Record(start, steps=sr.play_game(start, bots, seed, keep_steps=True).steps)
    full, positions = sr.review(record, nodes=nodes), list(record.positions())
    spans = list(itertools.pairwise([*full.turns, len(record.steps)]))
    boards = sr.Record.from_boards([positions[step] for span in spans for step in span])
    inferred = sr.review(boards, nodes=nodes).decisions
    turns = []
    for first, end in spans:
        known, at = full.decisions[first:end], positions[first]
        same = [each for each in inferred if (each.round, each.player) == (at.round, at.to_move)]
        luck = sum(each.luck for each in known if each.move["type"] == "attack")
        turns.append(Turn(seats[at.to_move], luck, worst_grade(known), worst_grade(same)))
    return turns


def share(turns: list[Turn], *grades: str) -> str:
    return f"{sum(turn.from_boards in grades for turn in turns)} of {len(turns)}"


def report(turns: list[Turn]) -> None:
    blunders = [turn for turn in turns if turn.full == "blunder"]
    expert = [turn for turn in turns if turn.level == "expert"]
    print("ungraded:", share(turns, "ungraded"))
    print("blunders flagged:", share(blunders, *FLAGGED), "; as such:", share(blunders, "blunder"))
    print("expert's flagged:", share(expert, *FLAGGED), "; as blunders:", share(expert, "blunder"))
    print("  by the full review:", sum(turn.full in FLAGGED for turn in expert))
    print("  lucky:", share([turn for turn in expert if turn.luck > 0], *FLAGGED))
    print("  unlucky:", share([turn for turn in expert if turn.luck < 0], *FLAGGED), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--players", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--nodes", type=int)
    options, found = parser.parse_args(), list[Turn]()
    for seed in range(options.seed, options.seed + options.games):
        found += compare(seed, options.players, options.nodes)
        print(f"after {seed - options.seed + 1} games, {time.process_time():.0f} CPU seconds")
        report(found)
