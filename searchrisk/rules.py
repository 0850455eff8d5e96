"""The rule options and their presets. What the options do is in the core."""

import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from searchrisk._core.game.board import MAX_ARMIES, MAX_PLAYERS, MAX_TERRITORIES
from searchrisk._plumbing.decoding import convert, decode_edited_json
from searchrisk._plumbing.names import Names, quote
from searchrisk.errors import InputError

Count = Annotated[int, Meta(ge=0, le=MAX_ARMIES)]
PositiveCount = Annotated[int, Meta(ge=1, le=MAX_ARMIES)]
SetValues = Annotated[tuple[Count, ...], Meta(min_length=1, max_length=1000)]

# The territory mission asks for 24 of the classic board's 42.
MISSION_SHARE = (24, 42)


class TerritoryGoal(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    territories: Annotated[int, Meta(ge=1, le=MAX_TERRITORIES)] | None = None
    share: Annotated[float, Meta(gt=0, le=1)] | None = None

    def __post_init__(self) -> None:
        if (self.territories is None) == (self.share is None):
            raise ValueError("give either `territories` or `share`")


class Rules(msgspec.Struct, frozen=True, cache_hash=True):
    """A full set of rules; docs/rules.md describes each option. Make one with `load_rules`."""

    preset: str = "classic"
    cards: Literal["progressive", "fixed", "risiko", "none"] | SetValues = "progressive"
    card_bonus: Literal["once", "each", "none"] = "once"
    forced_trades: bool = True
    cash_after_kill: Annotated[int, Meta(ge=5, le=MAX_ARMIES)] = 6
    fortify: Literal["adjacent", "connected", "unlimited", "one_step", "none"] = "adjacent"
    defense_dice: Literal[2, 3] = 2
    capital_defense_dice: Literal[2, 3] = 2
    goal: Literal["world", "capitals", "missions"] | TerritoryGoal = "world"
    round_limit: PositiveCount = 300
    setup_batch: Count = 0
    # These two only shape a new deal. A position names its own neutrals and blizzards.
    neutrals: Annotated[int, Meta(ge=0, le=MAX_PLAYERS - 2)] = 0
    blizzards: Annotated[int, Meta(ge=0, le=MAX_TERRITORIES)] = 0

    def territories_to_win(self, playable: int) -> int:
        """How many of `playable` territories the goal, or a territory mission, asks for."""
        if isinstance(self.goal, TerritoryGoal):
            # In binary floating point, 0.7 * 10 would round up to 8.
            return self.goal.territories or math.ceil(Decimal(str(self.goal.share)) * playable)
        if self.goal == "missions":
            return -(-playable * MISSION_SHARE[0] // MISSION_SHARE[1])
        return playable

    def to_json(self) -> str | dict[str, Any]:
        """The preset's name, or the options that differ from it."""
        preset = PRESETS[self.preset]
        changed = {
            option: list(value) if isinstance(value, tuple) else msgspec.to_builtins(value)
            for option in self.__struct_fields__
            if (value := getattr(self, option)) != getattr(preset, option)
        }
        return {"preset": self.preset, **changed} if changed else self.preset


PRESETS = {
    rules.preset: rules
    for rules in (
        Rules("classic"),
        Rules("neutral", neutrals=1),
        Rules("risiko", cards="risiko", card_bonus="each", forced_trades=False, defense_dice=3),
        Rules("online", cards="fixed", fortify="connected", goal=TerritoryGoal(share=0.7)),
        Rules("capitals", goal="capitals"),
        Rules("missions", goal="missions"),
    )
}
_PRESET_NAMES = Names("preset", list(PRESETS))
_OPTION_NAMES = Names("option", Rules.__struct_fields__)
_CHOICES = {
    "cards": Names("card rule", ("progressive", "fixed", "risiko", "none")),
    "card_bonus": Names("card bonus", ("once", "each", "none")),
    "fortify": Names("fortify rule", ("adjacent", "connected", "unlimited", "one_step", "none")),
    "goal": Names("goal", ("world", "capitals", "missions")),
}

RulesSpec = Rules | str | Mapping[str, Any]


def load_rules(spec: RulesSpec) -> Rules:
    """Rules from a preset's name, or from overrides given as a mapping or as JSON text."""
    if isinstance(spec, Rules):
        spec = {option: getattr(spec, option) for option in spec.__struct_fields__}
    elif isinstance(spec, str):
        if not spec.lstrip().startswith("{"):
            return PRESETS[_PRESET_NAMES.match(spec, "rules")]
        spec = decode_edited_json(spec)
    if not isinstance(spec, Mapping):
        raise InputError(f"rules: expected a preset's name or an object, got {quote(spec)}")
    overrides = {_OPTION_NAMES.match(option, "rules"): value for option, value in spec.items()}
    preset = PRESETS[_PRESET_NAMES.match(overrides.pop("preset", "classic"), "rules.preset")]
    for option, choices in _CHOICES.items():
        if isinstance(overrides.get(option), str):
            overrides[option] = choices.match(overrides[option], f"rules.{option}")
    return convert(msgspec.structs.asdict(preset) | overrides, Rules, "rules")
