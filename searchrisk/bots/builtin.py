"""The bots that run in the core, each made from what follows its name's colon."""

import dataclasses
import re
from typing import Any

from searchrisk._core.players.random_policy import RandomPolicy
from searchrisk._core.players.threshold_policy import ThresholdPolicy
from searchrisk._core.search.params import PARAMS
from searchrisk._plumbing.names import Names, quote
from searchrisk.bots.base import Bot, CoreBot
from searchrisk.errors import InputError
from searchrisk.search import Limits, engine_policy

USUAL_THRESHOLD = 0.6
_BUDGETS = {"time": float, "depth": int, "nodes": int, "turn_time": float, "turn_nodes": int}
_SETTING_TYPES = _BUDGETS | {"threads": int, "evaluator": str}
_SETTING_TYPES |= {name: type(usual) for name, (usual, _, _) in PARAMS.items()}
_SETTINGS = Names("setting", list(_SETTING_TYPES))


def random_bot(argument: str, limits: Limits) -> Bot:
    if argument:
        raise InputError("it takes no setting")
    return CoreBot(RandomPolicy())


def threshold_bot(argument: str, limits: Limits) -> Bot:
    try:
        threshold = float(argument or USUAL_THRESHOLD)
    except ValueError:
        threshold = -1
    if not 0 <= threshold <= 1:
        raise InputError("the threshold is a chance from 0 to 1, as in threshold:0.6")
    return CoreBot(ThresholdPolicy(threshold))


def fuzzy_bot(argument: str, limits: Limits) -> Bot:
    from searchrisk.fuzzy import PERSONALITIES, load_personality

    source, seed = _split_variation(argument)
    if not source:
        raise InputError(f"give fuzzy:FILE, or fuzzy:NAME with one of {', '.join(PERSONALITIES)}")
    personality = load_personality(source)
    return CoreBot((personality if seed is None else personality.vary(seed)).policy())


def is_shipped_personality(argument: str) -> bool:
    from searchrisk.fuzzy import PERSONALITIES

    return _split_variation(argument)[0] in PERSONALITIES


def _split_variation(argument: str) -> tuple[str, int | None]:
    varied = re.fullmatch(r"(.*)~([0-9]{1,19})", argument)
    return (varied[1], int(varied[2])) if varied else (argument, None)


def engine_bot(level: str, argument: str, limits: Limits) -> Bot:
    settings = _read_settings(argument)
    evaluator = settings.pop("evaluator", None)
    params = {name: settings.pop(name) for name in PARAMS if name in settings}
    if settings.keys() & _BUDGETS.keys():
        # A seat's own limit replaces the shared ones, which could otherwise cut it short.
        settings = dict.fromkeys(_BUDGETS) | settings
    limits = dataclasses.replace(limits, **settings)
    return CoreBot(engine_policy(level, limits, evaluator, params))


def only_picks_evaluator(argument: str) -> bool:
    """Whether the settings leave the caller's limits alone and name no file."""
    return _read_settings(argument) in ({}, {"evaluator": "handset"})


def _read_settings(argument: str) -> dict[str, Any]:
    settings = {}
    # Only a comma before `name=` separates, so that a path may hold one.
    for part in re.split(r",(?=\s*\w+\s*=)", argument) if argument else ():
        name, _, text = part.partition("=")
        name = _SETTINGS.match(name)
        try:
            settings[name] = _SETTING_TYPES[name](text.strip())
        except ValueError:
            expected = "a whole number" if _SETTING_TYPES[name] is int else "a number"
            expected += " of seconds" * name.endswith("time")
            raise InputError(f"{name}: expected {expected}, got {quote(text)}") from None
    return settings
