"""Times the map and puzzle generators over many seeds, and prints CPU seconds as Markdown."""

import statistics
import time
from collections.abc import Callable
from functools import partial

import click

import searchrisk as sr


def cases() -> dict[str, Callable[..., object]]:
    large = sr.generate_map(150, seed=0)
    return {
        "map of 150 territories": partial(sr.generate_map, 150),
        "map of 150, in 10 continents of exactly 15": partial(sr.generate_map, 150, 10, size=15),
        "balance report, classic board": partial(sr.measure_balance, "classic"),
        "balance report, 150 territories": partial(sr.measure_balance, large),
        "puzzle, classic board": sr.generate_puzzle,
        "puzzle of 5 conquests, classic board": partial(sr.generate_puzzle, conquests=5),
        "puzzle, 150 territories": partial(sr.generate_puzzle, large),
    }


@click.command()
@click.option("--seeds", default=20, show_default=True)
@click.option("--only", default="", help="Run the cases whose names hold this text.")
def main(seeds: int, only: str) -> None:
    print("| what | median | slowest |\n| --- | --- | --- |")
    for name, make in cases().items():
        if only in name:
            seconds = []
            for seed in range(seeds):
                began = time.process_time()
                make(seed=seed)
                seconds.append(time.process_time() - began)
            median = statistics.median(seconds)
            print(f"| {name} | {median:.2f} s | {max(seconds):.2f} s |", flush=True)


if __name__ == "__main__":
    main()
