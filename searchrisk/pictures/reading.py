"""What was read in a picture, and the position that it stands for."""

from dataclasses import asdict, dataclass
from typing import Any

from searchrisk.errors import InputError
from searchrisk.maps import Map
from searchrisk.positions import Position
from searchrisk.positions.sheet import HIDDEN, write_sheet
from searchrisk.rules import load_rules

DOUBTS = {
    "armies": "the number is unclear",
    "owner": "the colour is unclear",
    "territory": "its marker may be a neighbour's",
    "marker": "it may not be a marker",
    "stray": "it is on no territory",
}


@dataclass(frozen=True)
class Marker:
    """`owner` is a colour's name, or else 'blizzard' or 'hidden', which have no `armies`."""

    x: int
    y: int
    owner: str
    armies: int | None
    territory: str | None
    doubts: tuple[str, ...] = ()  # keys of `DOUBTS`

    @property
    def sure(self) -> bool:
        return not self.doubts

    def to_dict(self) -> dict[str, Any]:
        fields = asdict(self) | {"doubts": list(self.doubts), "sure": self.sure}
        return {key: value for key, value in fields.items() if (key, value) != ("armies", None)}


@dataclass(frozen=True)
class Reading:
    """The markers in a picture. `map` is None if it does not fit them."""

    width: int
    height: int
    digit_height: float
    markers: tuple[Marker, ...]
    colours: dict[str, str]  # each player's, as #rrggbb
    map: Map | None
    unseen: dict[str, tuple[int, int]]  # the territories with no marker, and where each should be

    @property
    def doubts(self) -> list[str]:
        """A line for each thing that should be checked."""
        return [*self._unclear(), *(f"{name}: no marker was seen" for name in self.unseen)]

    def _unclear(self) -> list[str]:
        return [
            f"{each.territory or f'the marker at ({each.x}, {each.y})'}: "
            + " and ".join(DOUBTS[doubt] for doubt in each.doubts)
            for each in self.markers
            if each.doubts
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "width": self.width,
            "height": self.height,
            "digit_height": self.digit_height,
            "fits": self.map is not None,
            "colours": self.colours,
            "markers": [marker.to_dict() for marker in self.markers],
            "unseen": [{"territory": name, "x": x, "y": y} for name, (x, y) in self.unseen.items()],
        }

    def to_sheet(self) -> str:
        """The sheet, with the doubtful readings too. An unseen territory's cells are empty."""
        held = {
            each.territory: {
                "owner": each.owner,
                "armies": "" if each.armies is None else each.armies,
            }
            for each in self.markers
        }
        return write_sheet(self._fitted_map(), {"territories": held})

    def position(self, **fields: Any) -> Position:
        """The position, with `fields` as in `Position.load`. A doubtful reading is refused."""
        board = self._fitted_map()
        shows_fog = any(each.owner == HIDDEN for each in self.markers)
        rules = fields.get("rules") or ({"fog": True} if shows_fog else "classic")
        # Some programs draw nothing under the fog. The position checks that it could be there.
        doubts = self._unclear() if load_rules(rules).fog and not shows_fog else self.doubts
        if doubts:
            raise InputError(
                "the picture leaves doubts:\n  " + "\n  ".join(doubts) + "\nTo settle them,",
                code="doubtful_picture",
                remedy="write the reading as a sheet (searchrisk scan --sheet), and correct that",
            )
        return Position.from_text(self.to_sheet(), **fields | {"map": board, "rules": rules})

    def _fitted_map(self) -> Map:
        if self.map is None:
            raise InputError(
                f"the picture's {len(self.markers)} markers do not fit the map, so",
                code="unknown_map",
                remedy="give its own (--map), or make one from the picture in `searchrisk serve`",
            )
        return self.map
