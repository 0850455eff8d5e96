"""A network's weights, and their file: MessagePack with a version and a checksum."""

import array
import os
import zlib

import msgspec

from searchrisk._core.eval.features.inputs import PlayerFeature, TableFeature
from searchrisk._core.eval.network import WIDEST, Network
from searchrisk._plumbing.decoding import read_file
from searchrisk._plumbing.files import write_file
from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError

FORMAT = "searchrisk-weights"
VERSION = 1
LARGEST_WEIGHT = 1e4

# The last member of each enum only counts the others.
PLAYER_INPUTS = tuple(feature.name.lower() for feature in PlayerFeature)[:-1]
TABLE_INPUTS = tuple(feature.name.lower() for feature in TableFeature)[:-1]


class Label(msgspec.Struct):
    """What each of our binary files starts with."""

    format: str
    version: int


class _File(Label):
    player_inputs: tuple[str, ...]
    table_inputs: tuple[str, ...]
    widths: tuple[int, int]
    values: bytes
    crc32: int


class Weights(msgspec.Struct, frozen=True):
    """`values` is little-endian float32, in the order that the core's Network describes."""

    widths: tuple[int, int]
    values: bytes

    @staticmethod
    def read(path: str | os.PathLike[str]) -> bytes:
        return read_file(path, 2**20)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Weights":
        return cls.from_bytes(cls.read(path))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Weights":
        try:
            label = msgspec.msgpack.decode(data, type=Label)
            if label.format != FORMAT:
                raise ValueError(f"its format is {quote(label.format)}")
            if label.version != VERSION:
                raise ValueError(f"this release reads version {VERSION}, not {label.version}")
            file = msgspec.msgpack.decode(data, type=_File)
            if zlib.crc32(file.values) != file.crc32:
                raise ValueError("it is damaged: the checksum does not match")
            known = len(file.player_inputs)
            if (file.player_inputs, file.table_inputs) != (PLAYER_INPUTS[:known], TABLE_INPUTS):
                raise ValueError("it was made for other inputs")
            if not all(abs(value) <= LARGEST_WEIGHT for value in array.array("f", file.values)):
                raise ValueError("a weight is not a number, or is far too large")
            weights = cls(file.widths, file.values).with_newer_inputs(known)
            weights.network()
        except (msgspec.DecodeError, ValueError, OverflowError, RecursionError) as error:
            raise InputError(f"not a usable weights file: {error}") from None
        return weights

    def with_newer_inputs(self, known: int) -> "Weights":
        """For values that cover only the first `known` player inputs. The others get no weight."""
        if not 0 < self.widths[0] <= WIDEST:
            raise ValueError(f"a layer's width must be up to {WIDEST}")
        unused = bytes(4 * (len(PLAYER_INPUTS) - known))
        end = 4 * known * self.widths[0]
        values = self.values[:end] + unused * self.widths[0] + self.values[end:] + unused
        return Weights(self.widths, values)

    def to_bytes(self) -> bytes:
        inputs = PLAYER_INPUTS, TABLE_INPUTS
        file = _File(FORMAT, VERSION, *inputs, self.widths, self.values, zlib.crc32(self.values))
        return msgspec.msgpack.encode(file)

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        write_file(path, self.to_bytes(), overwrite=overwrite)

    def network(self) -> Network:
        return Network(self.values, *self.widths)
