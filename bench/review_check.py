"""Checks the review against games whose answer is known.

python bench/review_check.py --games 100
"""

import statistics
import time
from collections.abc import Iterator, Sequence

import click

import searchrisk as sr
from searchrisk.records import Record
from searchrisk.reviews.results import FAULTS
from searchrisk.search import Limits

PASS = {"type": "end_attack"}


class Blunderer(sr.Bot):
    """Plays as `bot`, but once stops with two sure conquests on offer, in a game that is open."""

    def __init__(self, bot: sr.Bot) -> None:
        self.bot = bot
        self.planted_in: sr.Position | None = None
        self.last_phase = ""

    def new_game(self, seed: int) -> None:
        self.bot.new_game(seed)

    def move(self, position: sr.Position) -> sr.Move:
        has_just_placed = self.last_phase == "place" and position.phase == "attack"
        self.last_phase = position.phase
        if self.planted_in is None and has_just_placed and _is_ripe(position):
            self.planted_in = position
            return PASS
        return self.bot.move(position)


def _is_ripe(position: sr.Position) -> bool:
    """Judged by armies and exact odds, so that the choice owes nothing to the evaluator."""
    held = position.territories
    armies = {name: each["armies"] for name, each in held.items()}
    own = sum(armies[name] for name in held if held[name]["owner"] == position.to_move)
    sure = {
        move["to"]
        for move in position.legal_moves()
        if move != PASS and sr.odds(armies[move["from"]] - 1, armies[move["to"]]).win > 0.95
    }
    return len(sure) >= 2 and 0.45 < own / sum(armies.values()) < 0.6


def play(bots: Sequence[sr.Bot], seed: int) -> tuple[Record, list[str]]:
    """The record, and each bot's player. The seats rotate with the seed."""
    start = sr.Position.new(len(bots), seed=seed)
    players = [start.players[(seed + index) % len(bots)] for index in range(len(bots))]
    game = sr.play_game(start, dict(zip(players, bots, strict=True)), seed, keep_steps=True)
    return Record(start, steps=game.steps, ending=game.ending), players


def check_ranking(bots: Sequence[sr.Bot], seeds: range) -> Iterator[str]:
    last, luck = 0, []
    for seed in seeds:
        record, (easy, *_) = play(bots, seed)
        review = sr.review(record)
        last += review.ranking[-1] == easy
        luck += [100 * each.luck for each in review.players if each.player == easy]
    error = statistics.stdev(luck) / len(luck) ** 0.5
    yield f"{len(bots)} players: easy ranks last in {last} of {len(seeds)} games"
    yield f"  its luck: {statistics.mean(luck):+.1f} ± {error:.1f} points a game (standard error)"


def check_blunders(bot: sr.Bot, opponent: sr.Bot, seeds: range) -> Iterator[str]:
    planted = first = first_of_own = 0
    for seed in seeds:
        blunderer = Blunderer(bot)
        record, (player, _) = play([blunderer, opponent], seed)
        if blunderer.planted_in:
            step = [each.seen_by(player) for each in record.positions()].index(blunderer.planted_in)
            worst = sr.review(record).worst
            planted += 1
            first += [each.step for each in worst][:1] == [step]
            first_of_own += [each.step for each in worst if each.player == player][:1] == [step]
    yield f"a planted blunder tops the list in {first} of {planted} games"
    yield f"  and its own player's faults in {first_of_own}"


def check_agreement(bots: Sequence[sr.Bot], seeds: range) -> Iterator[str]:
    """Of the turns in which either review finds a blunder, the lesser of their worst losses."""
    lesser = []
    for seed in seeds:
        record, _ = play(bots, seed)
        usual = sr.review(record)
        losses = [worst_losses(each) for each in (usual, sr.review(record, nodes=2 * usual.nodes))]
        for turn in set().union(*losses):
            pair = [each.get(turn, 0) for each in losses]
            lesser += [min(pair)] * (max(pair) >= FAULTS["blunder"])
    both, mistakes = (sum(loss >= FAULTS[grade] for loss in lesser) for grade in list(FAULTS)[:2])
    yield f"of {len(lesser)} blunders at either budget, both find {both}"
    yield f"  and {mistakes} are at least a mistake in both"


def worst_losses(review: sr.Review) -> dict[int, float]:
    faults = sorted(review.decisions, key=lambda each: each.loss)
    return {each.turn: each.loss for each in faults if each.grade in FAULTS}


def check_time(bots: Sequence[sr.Bot], seeds: range) -> Iterator[str]:
    timings = []
    for seed in seeds:
        record, _ = play(bots, seed)
        began = time.perf_counter()
        sr.review(record).to_html()
        timings.append((time.perf_counter() - began, len(record.steps)))
    seconds, moves = max(timings)
    yield f"{len(bots)} players: the slowest of {len(seeds)} took {seconds:.1f} s ({moves:,} moves)"


@click.command(help=__doc__)
@click.option("--games", default=100, type=click.IntRange(2), show_default=True)
@click.option("--nodes", default=4000, show_default=True, help="The bots' limit a decision.")
@click.option("--seed", default=0, show_default=True)
@click.option(
    "--only", type=click.Choice(["ranking", "four", "blunders", "agreement", "time"]), multiple=True
)
def main(games: int, nodes: int, seed: int, only: tuple[str, ...]) -> None:
    def bots(*names: str) -> list[sr.Bot]:
        return [sr.make_bot(name, Limits(nodes=nodes)) for name in names]

    seeds = range(seed, seed + games)
    six = "easy", "medium", "hard", "expert", "fuzzy:turtle", "fuzzy:bully"
    checks = {
        "ranking": check_ranking(bots("easy", "expert"), seeds),
        "four": check_ranking(bots("easy", *["expert"] * 3), seeds[: max(games // 4, 2)]),
        "blunders": check_blunders(*bots("expert", "expert"), seeds[: max(games // 4, 2)]),
        "agreement": check_agreement(bots(*six), seeds[: max(games // 20, 1)]),
        "time": check_time(bots(*six), seeds[: max(games // 20, 1)]),
    }
    for name in only or checks:
        click.echo("\n".join(checks[name]))


if __name__ == "__main__":
    main()
