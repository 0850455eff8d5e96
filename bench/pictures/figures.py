"""Measures the reading of pictures, on painted screenshots and on the shared ones.

    python -m bench.pictures.fonts FONTS
    python -m bench.pictures.figures FONTS

The painted ones use fonts that the networks never saw, and in every other picture such a shape too.
"""

import argparse
import json
import random
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import cv2

import searchrisk as sr
from bench.pictures import fonts
from searchrisk.pictures import scan
from tests.pictures import screens, tokens
from tests.shared import DATA

Case = tuple[str, bytes, sr.Map, dict]


def painted(folder: Path, seeds: range, *, unseen: bool) -> Iterator[Case]:
    families = fonts.families(folder / ("unseen" if unseen else "train"))
    for seed in seeds:
        rng = random.Random(seed)
        is_classic = seed % 3 > 0
        board = sr.load_map("classic") if is_classic else screens.scattered_map(rng)
        width = rng.choice([1280, 1600, 1920, 1920, 2560])
        shapes = list(tokens.UNSEEN_SHAPES) if unseen and seed % 2 else None
        font, height = rng.choice(rng.choice(families)), width * rng.uniform(0.007, 0.013)
        style = tokens.random_style(rng, font, height, shapes)
        hidden, blizzards = rng.choice([0, 0, 0, 8]), rng.choice([0, 0, 3])
        holdings = screens.deal(rng, board, rng.randint(2, 6), blizzards, hidden)
        view = {"tilt": rng.choice([0, 0.1, 0.2]), "turn": rng.choice([0, 0, rng.gauss(0, 0.06)])}
        view["redrawn"] = 0.08 * is_classic
        screen = screens.paint_screen(
            seed, board, style, holdings, width, rng.random() < 0.7, **view
        )
        quality = rng.choice([None, 90, 80, 70, 60])
        title = f"{style.coloured}: {seed}, {style.shape}, {Path(font).stem}, {width} px, {quality}"
        yield title, screen.encoded(quality), board, screen.markers


def shared() -> Iterator[Case]:
    for file in sorted((DATA / "screenshots").glob("*.json")):
        name, picture = file.stem.rpartition("-")[0], file.with_suffix(".jpg").read_bytes()
        boards = [sr.load_map(file.with_name(f"{name}.map"))]
        for board in boards + [sr.load_map("classic")] * (name in ("luca", "risk")):
            truth = {
                board.territory_names.match(territory): (held["owner"], held["armies"])
                for territory, held in json.loads(file.read_text()).items()
            }
            yield f"Domination: {file.stem} on {board.name or 'its map'}", picture, board, truth


def measure(heading: str, cases: Iterator[Case]) -> None:
    grades, seconds, whole, calm = [], [], 0, 0
    kinds: dict[str, Counter] = {}
    for title, picture, board, truth in cases:
        started = time.process_time()
        try:
            reading = scan(picture, board)
            graded, doubts = screens.grade(reading, truth), reading.doubts
        except sr.InputError as error:
            graded, doubts = dict.fromkeys(truth, (False, False)), [str(error)]
        seconds.append(time.process_time() - started)
        grades += graded.values()
        wrong = [name + "!" * sure for name, (right, sure) in graded.items() if not right]
        whole, calm = whole + (not wrong), calm + (not wrong and not doubts)
        tally = kinds.setdefault(title.partition(":")[0], Counter())
        tally.update(boards=1, whole=not wrong, territories=len(graded), wrong=len(wrong))
        if wrong or doubts:
            print(f"  {title}: {len(wrong)} wrong {wrong[:4]}, {len(doubts)} doubts {doubts[:2]}")
    for kind, tally in kinds.items():
        print(kind, dict(tally))
    flagged = [not sure for right, sure in grades if not right]
    print(
        f"{heading}: {1 - len(flagged) / len(grades):.2%} of {len(grades):,} territories right; "
        f"{whole} of {len(seconds)} boards wholly right, {calm} with no doubt; "
        f"{sum(flagged)} of {len(flagged)} wrong readings marked; "
        f"median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s of CPU"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path)
    parser.add_argument("--boards", type=int, default=100)
    parser.add_argument("--first", type=int, default=6000, help="the first seed")
    parser.add_argument("--seen", action="store_true", help="use the training's styles, for tuning")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    if DATA.is_dir() and not options.seen:
        measure("shared", shared())
    seeds = range(options.first, options.first + options.boards)
    measure("painted", painted(options.fonts, seeds, unseen=not options.seen))


if __name__ == "__main__":
    main()
