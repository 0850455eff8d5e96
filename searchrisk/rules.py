"""The rule options and their presets. What the options do is in the core."""

import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from searchrisk._core.battle.dice import MOST_DICE, MOST_FACES
from searchrisk._core.game.board import (
    MAX_ARMIES,
    MAX_FORTIFIES,
    MAX_PLAYERS,
    MAX_PORTALS,
    MAX_TERRITORIES,
)
from searchrisk._plumbing.decoding import convert, decode_edited_json
from searchrisk._plumbing.names import Names, quote
from searchrisk._plumbing.ranges import whole_number
from searchrisk.battles.dice import Dice
from searchrisk.errors import InputError
from searchrisk.options import list_options

Count = Annotated[int, Meta(ge=0, le=MAX_ARMIES)]
PositiveCount = Annotated[int, Meta(ge=1, le=MAX_ARMIES)]
ListedValues = Annotated[tuple[Count, ...], Meta(min_length=1, max_length=1000)]
Income = Annotated[int, Meta(ge=0, le=10_000)]
DiceCount = Annotated[int, Meta(ge=1, le=MOST_DICE)]
Faces = Annotated[int, Meta(ge=2, le=MOST_FACES)]
FacesByDie = Annotated[tuple[Faces, ...], Meta(max_length=MOST_DICE)]
Bonus = Annotated[int, Meta(ge=-MOST_FACES, le=MOST_FACES)]
BonusByDie = Annotated[tuple[Bonus, ...], Meta(max_length=MOST_DICE)]

# The territory mission asks for 24 of the classic board's 42.
MISSION_SHARE = (24, 42)
# A position names its own neutrals, blizzards, teams and portals.
DEAL_OPTIONS = ("neutrals", "blizzards", "teams", "portals")


class CountedGoal(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    territories: Annotated[int, Meta(ge=1, le=MAX_TERRITORIES)] | None = None
    share: Annotated[float, Meta(gt=0, le=1)] | None = None
    capitals: Annotated[int, Meta(ge=1, le=MAX_PLAYERS - 1)] | None = None

    def __post_init__(self) -> None:
        if msgspec.structs.astuple(self).count(None) != 2:
            raise ValueError("give one of `territories`, `share` and `capitals`")


class SetValues(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    infantry: Count = 4
    cavalry: Count = 6
    artillery: Count = 8
    mixed: Count = 10


RISIKO_SETS = SetValues(infantry=6, cavalry=8, artillery=4)


class Rules(msgspec.Struct, frozen=True, cache_hash=True):
    """A full set of rules; docs/rules.md describes each option. Make one with `load_rules`.

    The core numbers an option's words in the order that they have here.
    """

    preset: str = "classic"
    cards: Annotated[
        Literal["none", "progressive", "fixed", "risiko"] | ListedValues,
        Meta(title="Card sets", examples=[[5]]),
    ] = "progressive"
    card_bonus: Annotated[Literal["none", "once", "each"], Meta(title="Owned-card bonus")] = "once"
    forced_trades: Annotated[bool, Meta(title="Five cards force a trade")] = True
    cash_after_kill: Annotated[int, Meta(ge=5, le=MAX_ARMIES, title="Trade after a kill at")] = 6
    fortify: Literal["none", "adjacent", "connected", "unlimited", "one_step"] = "adjacent"
    defense_dice: DiceCount = 2
    capital_defense_dice: Annotated[DiceCount, Meta(title="A capital's dice")] = 2
    goal: Annotated[
        Literal["world", "capitals", "missions"] | CountedGoal,
        Meta(examples=[{"share": 0.7}, {"territories": 24}, {"capitals": 2}]),
    ] = "world"
    round_limit: PositiveCount = 300
    setup_batch: Annotated[Count, Meta(title="Armies a set-up turn")] = 0
    neutrals: Annotated[int, Meta(ge=0, le=MAX_PLAYERS - 2)] = 0
    blizzards: Annotated[int, Meta(ge=0, le=MAX_TERRITORIES)] = 0
    set_values: Annotated[SetValues, Meta(title="Fixed sets pay")] = SetValues()
    least_income: Income = 3
    capital_income: Annotated[Income, Meta(title="Income for a capital")] = 0
    rank_by: Literal["territories", "armies"] = "territories"
    mission_deck: Annotated[Literal[12, 14], Meta(title="Mission cards")] = 12
    lost_target: Annotated[
        Literal["territories", "wins"], Meta(title="If another destroys your target")
    ] = "territories"
    balanced: Annotated[bool, Meta(title="Balanced Blitz")] = False
    attack_dice: DiceCount = 3
    faces: Annotated[Faces, Meta(title="Faces of a die")] = 6
    attack_faces: FacesByDie = ()
    defense_faces: FacesByDie = ()
    attack_bonus: BonusByDie = ()
    defense_bonus: BonusByDie = ()
    ties: Annotated[Literal["defender", "attacker"], Meta(title="Ties go to")] = "defender"
    fog: Annotated[bool, Meta(title="Fog of war")] = False
    show_totals: Annotated[bool, Meta(title="Totals show through the fog")] = False
    trench: Annotated[bool, Meta(title="Trench warfare")] = False
    teams: Annotated[int, Meta(ge=0, le=MAX_PLAYERS - 1)] = 0
    portals: Annotated[int, Meta(ge=0, le=MAX_PORTALS)] = 0
    neutral_batch: Annotated[Count, Meta(title="Neutral armies a set-up turn")] = 0
    fortifies: Annotated[int, Meta(ge=1, le=MAX_FORTIFIES, title="Fortifies a turn")] = 1
    kill_bonus: Annotated[Income, Meta(title="Armies for a kill")] = 0
    sets_rise: Annotated[Literal["together", "apart"], Meta(title="Sets rise")] = "together"
    through_teammates: Annotated[bool, Meta(title="Fortify through teammates")] = True

    def dice(self, *, in_capital: bool = False) -> Dice:
        dice = Dice(*(getattr(self, option) for option in Dice._fields))
        most = max(self.defense_dice, self.capital_defense_dice)
        return dice._replace(defense_dice=most) if in_capital else dice

    @property
    def goal_kind(self) -> str:
        """'world', 'territories', 'capitals' or 'missions'."""
        if isinstance(self.goal, str):
            return self.goal
        return "capitals" if self.goal.capitals else "territories"

    @property
    def capitals_to_win(self) -> int | None:
        """How many of the others' capitals win the short game."""
        return None if isinstance(self.goal, str) else self.goal.capitals

    @property
    def counts_fortifies(self) -> bool:
        return self.fortify in ("adjacent", "connected")

    def territories_to_win(self, playable: int) -> int:
        """How many of `playable` territories the goal, or a territory mission, asks for."""
        match self.goal:
            case CountedGoal(territories=int(count)):
                return count
            case CountedGoal(share=int() | float() as share):
                # In binary floating point, 0.7 * 10 would round up to 8.
                return math.ceil(Decimal(str(share)) * playable)
            case "missions":
                return -(-playable * MISSION_SHARE[0] // MISSION_SHARE[1])
        return playable

    def kind_values(self) -> tuple[int, ...]:
        """Where kinds matter: what three of each pay, then one of each."""
        return msgspec.structs.astuple(RISIKO_SETS if self.cards == "risiko" else self.set_values)

    def number(self, name: str) -> int:
        """An option as the core takes it: a word's place, or a number that is sure to fit."""
        option, value = OPTIONS[name], getattr(self, name)
        if option.kind == "number":
            return whole_number(value, f"rules.{name}", option.least, option.most)
        return option.values.index(value)

    def to_json(self) -> str | dict[str, Any]:
        """The preset's name, or the options that differ from it."""
        preset = PRESETS[self.preset]
        changed = {
            option: list(value) if isinstance(value, tuple) else msgspec.to_builtins(value)
            for option in OPTIONS
            if (value := getattr(self, option)) != getattr(preset, option)
        }
        return {"preset": self.preset, **changed} if changed else self.preset


OPTIONS = list_options(Rules, but="preset")
_RISIKO = Rules("risiko", cards="risiko", card_bonus="each", forced_trades=False, defense_dice=3)
_ONLINE = Rules("online", cards="fixed", fortify="connected", goal=CountedGoal(share=0.7))
PRESETS = {
    rules.preset: rules
    for rules in (
        Rules("classic"),
        Rules("neutral", neutrals=1),
        replace(_RISIKO, goal="missions", mission_deck=14, least_income=0, setup_batch=3),
        _ONLINE,
        replace(_ONLINE, preset="balanced", balanced=True),
        Rules("capitals", goal="capitals"),
        Rules("missions", goal="missions"),
    )
}
# What the names meant in records of version 1.
FIRST_PRESETS = PRESETS | {"risiko": _RISIKO}
_PRESET_NAMES = Names("preset", list(PRESETS), {"Balanced Blitz": "balanced"})
_OPTION_NAMES = Names("option", Rules.__struct_fields__)
_WORDS = {
    name: Names("value", option.values)
    for name, option in OPTIONS.items()
    if option.kind == "choice" and isinstance(option.default, str)
}

RulesSpec = Rules | str | Mapping[str, Any]


def load_rules(spec: RulesSpec, presets: Mapping[str, Rules] = PRESETS) -> Rules:
    """Rules from a preset's name, or from overrides given as a mapping or as JSON text."""
    if isinstance(spec, Rules):
        spec = msgspec.structs.asdict(spec)
    elif isinstance(spec, str):
        if not spec.lstrip().startswith("{"):
            return presets[_PRESET_NAMES.match(spec, "rules")]
        spec = decode_edited_json(spec)
    if not isinstance(spec, Mapping):
        raise InputError(f"expected a preset's name or an object, got {quote(spec)}", "rules")
    overrides = {_OPTION_NAMES.match(option, "rules"): value for option, value in spec.items()}
    preset = presets[_PRESET_NAMES.match(overrides.pop("preset", "classic"), "rules.preset")]
    for option, words in _WORDS.items():
        if isinstance(overrides.get(option), str):
            overrides[option] = words.match(overrides[option], f"rules.{option}")
    rules = convert(msgspec.structs.asdict(preset) | overrides, Rules, "rules")
    _refuse_idle_options(rules, preset)
    _refuse_impossible(rules)
    return rules


def _refuse_idle_options(rules: Rules, preset: Rules) -> None:
    """An option that the others leave without effect is probably a mistake."""
    needs = (
        ("set_values", "`cards` is fixed", rules.cards == "fixed"),
        ("mission_deck", "`goal` is missions", rules.goal == "missions"),
        ("show_totals", "`fog` is true", rules.fog),
        ("fortifies", "`fortify` is adjacent or connected", rules.counts_fortifies),
        ("lost_target", "`goal` is missions", rules.goal == "missions"),
    )
    for option, condition, is_met in needs:
        usual = (getattr(preset, option), OPTIONS[option].default)
        if not is_met and getattr(rules, option) not in usual:
            raise InputError(f"it has no effect unless {condition}", f"rules.{option}")


def _refuse_impossible(rules: Rules) -> None:
    if rules.teams == 1:
        raise InputError("one team would have no foe; give 2 or more, or 0 for none", "rules.teams")
    if rules.portals == 1:
        raise InputError("one portal would lead nowhere; give 2 or more, or 0", "rules.portals")
    if rules.fog and rules.neutral_batch:
        raise InputError(
            "under `fog` the players cannot see where to place those armies", "rules.neutral_batch"
        )
