"""The two networks, in PyTorch. The package runs their ONNX form, through OpenCV."""

import torch
from torch import nn
from torch.nn import functional

from searchrisk.pictures import patches


def layer(inputs: int, outputs: int, kernel=3, stride=1, padding=1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


class Finder(nn.Module):
    """For each cell: whether a number's middle is near, the way to it, and its height."""

    OUTPUTS = ("cells",)

    def __init__(self) -> None:
        super().__init__()
        self.shrink = nn.Sequential(layer(3, 12, 4, 2), layer(12, 24, 3, 2), layer(24, 40, 3, 2))
        self.widen = nn.ModuleList([layer(40, 40), layer(40, 40), layer(40, 40)])
        self.answer = nn.Conv2d(40, 4, 1)
        self.answer.bias.data[0] = -3

    def forward(self, pictures: torch.Tensor) -> torch.Tensor:
        features = self.shrink(pictures)
        for step in self.widen:
            features = features + step(features)
        return self.answer(features)


class Reader(nn.Module):
    """For a patch: its kind, its digits by CTC, its place, its look and its parts' colours."""

    OUTPUTS = ("kind", "symbols", "place", "shape", "look", "colours")

    def __init__(self) -> None:
        super().__init__()
        self.fine = layer(3, 24, 4, 2)  # 20 by 32
        self.middle = nn.Sequential(layer(24, 48, 3, 2), layer(48, 48))  # 10 by 16
        self.coarse = nn.Sequential(layer(48, 48, 3, 2), layer(48, 64, 3, 2))  # 3 by 4
        self.whole = nn.Sequential(nn.Flatten(), nn.Linear(64 * 12, 128), nn.ReLU())
        self.columns = layer(48, 96, (6, 3), 1, (0, 1))
        self.focus = nn.Linear(128, 16 * 8)  # lets a column know if it is a neighbour's
        self.symbols = nn.Sequential(layer(104, 96, (1, 3), 1, (0, 1)), nn.Conv2d(96, 11, 1))
        self.kind = nn.Linear(128, len(patches.KINDS))
        self.place = nn.Linear(128, 3)
        self.shape = nn.Linear(128, len(patches.SHAPES))
        self.look = nn.Linear(128, 2)  # the logarithm of the plate's size; an outline's logit
        self.region = nn.Linear(128, 3 * 10 * 16)
        self.rough_parts = nn.Conv2d(48, 3 * 4, 1)
        self.fine_parts = nn.Conv2d(24, 3, 1)

    def forward(self, pictures: torch.Tensor) -> tuple[torch.Tensor, ...]:
        fine = self.fine(pictures)
        middle = self.middle(fine)
        whole = self.whole(self.coarse(middle))
        columns = [self.columns(middle[:, :, 2:8]), self.focus(whole).reshape(-1, 8, 1, 16)]
        symbols = self.symbols(torch.cat(columns, 1)).reshape(-1, 11, 16)
        # A colour is a weighted mean of the patch's own pixels, so that it is never made up.
        region = functional.interpolate(self.region(whole).reshape(-1, 3, 10, 16), scale_factor=2)
        rough = functional.pixel_shuffle(self.rough_parts(middle), 2)
        weights = (region + rough + self.fine_parts(fine)).reshape(-1, 3, 640).softmax(2)
        colours = weights @ functional.avg_pool2d(pictures, 2).reshape(-1, 3, 640).transpose(1, 2)
        kind, place, shape = self.kind(whole), self.place(whole), self.shape(whole)
        return kind, symbols, place, shape, self.look(whole), colours
