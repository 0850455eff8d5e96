"""Trains the networks in searchrisk/pictures/ again, on one thread.

    python -m bench.pictures.fonts FONTS
    python -m bench.pictures.train FONTS WORK

It needs `torch` and `onnx`. WORK keeps the painted scenes and the finished networks, and a later
run takes them from there.
"""

import argparse
import pickle
import random
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import torch
from torch.nn import functional

from bench.pictures import fonts
from bench.pictures.networks import Finder, Reader
from bench.pictures.scenes import SIDE, Truth, paint_scene
from searchrisk.pictures import patches

Scenes = list[tuple[np.ndarray, list[Truth]]]
CROP = 128
NOTHING, NUMBER, COVERED = map(patches.KINDS.index, ("nothing", "number", "covered"))
rng = random.Random(1)


def recolour(pictures: list[np.ndarray]) -> tuple[torch.Tensor, Callable]:
    """The batch with its channels shuffled and its contrast varied, and the same for colours."""
    order = rng.sample(range(3), 3)
    gain = torch.empty(len(pictures), 1, 1).uniform_(0.65, 1)
    lift = torch.empty_like(gain).uniform_(-1, 1) * (1 - gain)
    batch = torch.from_numpy(patches.as_input(np.stack(pictures)))[:, order]
    batch = batch * gain[..., None] + lift[..., None]
    return batch, lambda colours: (colours[..., order] * 2 / 255 - 1) * gain + lift


def finder_loss(finder: Finder, scenes: Scenes) -> torch.Tensor:
    middles = (np.arange(CROP // patches.CELL) + 0.5) * patches.CELL
    crops, targets = [], []
    for pixels, truths in rng.choices(scenes, k=16):
        left, top = rng.randrange(SIDE - CROP + 1), rng.randrange(SIDE - CROP + 1)
        crops.append(pixels[top : top + CROP, left : left + CROP])
        spots = [each[:3] for each in truths if each.kind != NOTHING]
        x, y, height = np.array([*spots, (-999, -999, 1)]).T
        dx, dy = np.broadcast_arrays(x - left - middles[:, None], y - top - middles[:, None, None])
        nearest = np.hypot(dx, dy).argmin(2)
        dx, dy = (np.take_along_axis(each, nearest[..., None], 2)[..., 0] for each in (dx, dy))
        tall = np.log(height[nearest] / patches.USUAL_HEIGHT)
        targets.append([np.hypot(dx, dy), dx / patches.CELL, dy / patches.CELL, tall])
    target = torch.tensor(np.array(targets), dtype=torch.float32)
    near, far = target[:, 0] < 6.5, target[:, 0] > 10
    cells = finder(recolour(crops)[0])
    found = functional.binary_cross_entropy_with_logits(cells[:, 0], near.float(), reduction="none")
    errors = (cells[:, 1:] - target[:, 1:]).abs() * torch.tensor([1, 1, 3])[:, None, None]
    return (found[near | far].sum() + 0.5 * errors.sum(1)[~far].sum()) / near.sum().clamp(1)


def false_alarms(finder: Finder, scenes: Scenes) -> list[tuple[np.ndarray, Truth]]:
    """What the finder takes for markers, so that the reader learns to turn it down."""
    alarms, no_colours = [], np.full((3, 3), np.nan)
    for pixels, truths in scenes:
        with torch.no_grad():
            cells = finder(torch.from_numpy(patches.as_input(pixels[None])))[0].numpy()
        for row, column in np.argwhere(cells[0] > -2.5):
            x, y = (np.array([column, row]) + 0.5 + cells[1:3, row, column]) * patches.CELL
            height = patches.USUAL_HEIGHT * np.exp(cells[3, row, column])
            if all(np.hypot(x - each.x, y - each.y) > 1.2 * each.height for each in truths):
                alarms.append((pixels, Truth(x, y, height, NOTHING, "", 0, 1, False, no_colours)))
    return alarms


def reader_loss(reader: Reader, markers: list, alarms: list) -> torch.Tensor:
    cuts, places, truths = [], [], []
    for pixels, truth in rng.choices(markers, k=56) + rng.choices(alarms, k=8):
        slip = rng.choice([0.06, 0.06, 0.16])
        dx, dy, tall = rng.gauss(0, slip * 1.3), rng.gauss(0, slip), rng.gauss(0, slip)
        height = truth.height / np.exp(tall)
        cuts.append(patches.cut_patch(pixels, truth.x - dx * height, truth.y - dy * height, height))
        places.append((dx, dy, tall))
        truths.append(truth)
    batch, recoloured = recolour(cuts)
    kind, symbols, place, shape, look, colours = reader(batch)
    column = lambda field: torch.tensor(np.array([getattr(t, field) for t in truths]))  # noqa: E731
    kinds = column("kind")
    numbers, real = kinds == NUMBER, (kinds != NOTHING) & (kinds != COVERED)
    texts = [truth.digits for truth in truths if truth.kind == NUMBER]
    reading = functional.ctc_loss(
        symbols[numbers].permute(2, 0, 1).log_softmax(2),
        torch.tensor([int(digit) for digit in "".join(texts)]),
        [symbols.shape[2]] * len(texts),
        [len(text) for text in texts],
        blank=patches.BLANK,
    )
    wanted = recoloured(column("colours").float())
    known = ~wanted.isnan()
    return (
        reading
        + functional.cross_entropy(kind, kinds)
        + 2 * functional.l1_loss(place[real], torch.tensor(places).float()[real])
        + 0.4 * functional.cross_entropy(shape[real], column("shape")[real])
        + functional.l1_loss(look[real, 0], column("size").float().log()[real])
        + 0.2
        * functional.binary_cross_entropy_with_logits(look[real, 1], column("outlined")[real] * 1.0)
        + 2 * functional.l1_loss(colours[known], wanted[known])
    )


def fit(network: torch.nn.Module, loss_of: Callable, steps: int, path: Path) -> None:
    if not path.exists():
        optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, 5e-3, total_steps=steps, pct_start=0.1
        )
        losses = []
        for step in range(1, steps + 1):
            optimiser.zero_grad()
            loss = loss_of()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 3)
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
            if step % 200 == 0:
                seconds = time.process_time()
                print(
                    f"{path.stem} {step}: {np.mean(losses[-200:]):.3f}, {seconds:.0f} s", flush=True
                )
        torch.save(network.state_dict(), path)
    network.load_state_dict(torch.load(path))
    network.eval()


def export(network: torch.nn.Module, name: str, free_axes: dict[int, str]) -> None:
    torch.onnx.export(
        network,
        (torch.zeros(2, 3, patches.PATCH_HEIGHT, patches.PATCH_WIDTH),),
        Path(patches.__file__).with_name(name),
        input_names=["pictures"],
        output_names=list(network.OUTPUTS),
        dynamic_axes={"pictures": free_axes},
        opset_version=13,
        dynamo=False,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--scenes", type=int, default=3000)
    parser.add_argument("--finder-steps", type=int, default=4000)
    parser.add_argument("--reader-steps", type=int, default=7000)
    options = parser.parse_args()
    torch.manual_seed(1)
    torch.set_num_threads(1)
    torch.backends.mkldnn.enabled = False  # it is slower on networks this small
    cv2.setNumThreads(1)
    options.work.mkdir(exist_ok=True)
    stored = options.work / "scenes.pickle"
    if not stored.exists():
        families = fonts.families(options.fonts / "train")
        stored.write_bytes(pickle.dumps([paint_scene(n, families) for n in range(options.scenes)]))
    scenes = pickle.loads(stored.read_bytes())
    finder, reader = Finder(), Reader()
    fit(
        finder,
        lambda: finder_loss(finder, scenes),
        options.finder_steps,
        options.work / "finder.pt",
    )
    export(finder, "finder.onnx", {0: "count", 2: "height", 3: "width"})
    markers = [(pixels, truth) for pixels, truths in scenes for truth in truths]
    alarms = false_alarms(finder, scenes)
    fit(
        reader,
        lambda: reader_loss(reader, markers, alarms),
        options.reader_steps,
        options.work / "reader.pt",
    )
    export(reader, "reader.onnx", {0: "count"})


if __name__ == "__main__":
    main()
