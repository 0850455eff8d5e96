"""A network's weights, and their file: MessagePack with a version and a checksum."""

import array
import math
import os
import zlib
from typing import Annotated, Any, NamedTuple

import msgspec

from searchrisk._core.eval.features.inputs import PlayerFeature, TableFeature
from searchrisk._core.eval.layers import WIDEST
from searchrisk._core.eval.network import Network
from searchrisk._plumbing.decoding import read_file
from searchrisk._plumbing.files import write_file
from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError

FORMAT = "searchrisk-weights"
VERSION = 2
LARGEST_WEIGHT = 1e4
# What version 1 meant by the fields that it lacks.
FIRST_VERSION: dict[str, Any] = {"sharpness": 1.15, "favours_engine": True}

# The last member of each enum only counts the others.
PLAYER_INPUTS = tuple(feature.name.lower() for feature in PlayerFeature)[:-1]
TABLE_INPUTS = tuple(feature.name.lower() for feature in TableFeature)[:-1]


class Label(msgspec.Struct):
    """What each of our binary files starts with."""

    format: str
    version: int


Sharpness = Annotated[float, msgspec.Meta(ge=0.1, le=10)]


class Layout(NamedTuple):
    """How many inputs of each kind stored values cover. New ones are only ever added at the end."""

    players: int = len(PLAYER_INPUTS)
    tables: int = len(TABLE_INPUTS)
    contexts: int = 2  # rows of the first layer that the second sees beside the player's own


class _File(Label):
    player_inputs: tuple[str, ...]
    table_inputs: tuple[str, ...]
    widths: tuple[int, int]
    values: bytes
    crc32: int
    sharpness: Sharpness = FIRST_VERSION["sharpness"]
    favours_engine: bool = FIRST_VERSION["favours_engine"]


class Weights(msgspec.Struct, frozen=True):
    """`values` is little-endian float32, in the order that the core's Network describes."""

    widths: tuple[int, int]
    values: bytes
    sharpness: Sharpness = 1.0  # multiplies the scores behind a reported chance
    favours_engine: bool = False  # the search counts on outplaying its opponents

    @staticmethod
    def read(path: str | os.PathLike[str]) -> bytes:
        return read_file(path, 2**22)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Weights":
        return cls.from_bytes(cls.read(path))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Weights":
        try:
            label = msgspec.msgpack.decode(data, type=Label)
            if label.format != FORMAT:
                raise ValueError(f"its format is {quote(label.format)}")
            if label.version not in range(1, VERSION + 1):
                raise ValueError(f"this release reads up to version {VERSION}, not {label.version}")
            file = msgspec.msgpack.decode(data, type=_File)
            if zlib.crc32(file.values) != file.crc32:
                raise ValueError("it is damaged: the checksum does not match")
            layout = Layout(len(file.player_inputs), len(file.table_inputs), file.version)
            known = PLAYER_INPUTS[: layout.players], TABLE_INPUTS[: layout.tables]
            if (file.player_inputs, file.table_inputs) != known:
                raise ValueError("it was made for other inputs")
            if not all(abs(value) <= LARGEST_WEIGHT for value in array.array("f", file.values)):
                raise ValueError("a weight is not a number, or is far too large")
            weights = cls(file.widths, file.values, file.sharpness, file.favours_engine).upgraded(
                layout
            )
            weights.network()
        except (msgspec.DecodeError, ValueError, OverflowError, RecursionError) as error:
            raise InputError(f"not a usable weights file: {error}") from None
        return weights

    def upgraded(self, old: Layout) -> "Weights":
        """For values stored in an older layout. Whatever is new gets no weight."""
        first, second = self.widths
        if not (0 < first <= WIDEST and 0 < second <= WIDEST):
            raise ValueError(f"a layer's width must be up to {WIDEST}")
        values, done = bytearray(), 0
        for stored, wanted in zip(
            _sizes(old, first, second), _sizes(Layout(), first, second), strict=True
        ):
            values += self.values[done : done + 4 * stored].ljust(4 * wanted, b"\0")
            done += 4 * stored
        if done != len(self.values):
            raise ValueError("the weights do not fit the layers")
        return msgspec.structs.replace(self, values=bytes(values))

    def to_bytes(self) -> bytes:
        inputs = PLAYER_INPUTS, TABLE_INPUTS
        file = _File(
            FORMAT,
            VERSION,
            *inputs,
            self.widths,
            self.values,
            zlib.crc32(self.values),
            self.sharpness,
            self.favours_engine,
        )
        return msgspec.msgpack.encode(file)

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        write_file(path, self.to_bytes(), overwrite=overwrite)

    def network(self) -> Network:
        return Network(self.values, *self.widths, self.sharpness, self.favours_engine)


def shapes(layout: Layout, first: int, second: int) -> list[tuple[int, ...]]:
    """Of the arrays in `values`."""
    first_layer = [(layout.players, first), (layout.tables, first), (first,)]
    second_layer = [(first, second), (layout.contexts * first, second), (second,)]
    return [*first_layer, *second_layer, (second,), (layout.players,)]


def _sizes(layout: Layout, first: int, second: int) -> list[int]:
    return list(map(math.prod, shapes(layout, first, second)))
