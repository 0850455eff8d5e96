"""SWI-Prolog, through pyswip, with one bot's rules loaded. A process can hold only one."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from searchrisk._plumbing.extras import require
from searchrisk.battles.dice import Dice
from searchrisk.errors import InputError
from searchrisk.positions import Position
from searchrisk.positions.lineup import Lineup
from searchrisk.prolog import facts
from searchrisk.prolog.facts import atom

LEVELS_FOLDER = Path(__file__).with_name("levels")
_HOST = Path(__file__).with_name("host.pl")


class Interpreter:
    """A question is a predicate's name and arity, such as `attack/3`. Territories are numbers."""

    def __init__(self, path: str, text: str) -> None:
        pyswip = _import_pyswip()
        self._prolog = pyswip.Prolog
        self._lineup: Lineup | None = None
        self._dice = Dice()

        def unify_win_chance(attackers: int, defenders: int, chance: Any) -> None:
            chance.unify(facts.win_chance(attackers, defenders, self._dice))

        pyswip.registerForeign(unify_win_chance, "risk_win_chance", 3)
        list(self._prolog.query(f"use_module({atom(str(_HOST))})"))
        supplied = _list(facts.LASTING + facts.CHANGING)
        self._solve(f"load_rules({atom(path)}, {atom(text)}, {supplied})")

    def defines(self, question: str) -> bool:
        return self._solve(f"defines({question})") is not None

    def seed(self, seed: int) -> None:
        self._solve(f"set_random(seed({seed:d}))")

    def show(self, position: Position) -> None:
        """Replaces the facts with those of this position."""
        if position.lineup is not self._lineup:
            self._replace(facts.LASTING, facts.lasting_facts(position.lineup))
            self._solve(f"number_territories({_list(map(atom, position.map.territories))})")
            if position.rules.dice() != self._dice:
                self._solve("forget_chances")
            self._lineup, self._dice = position.lineup, position.rules.dice()
        self._replace(facts.CHANGING, facts.changing_facts(position))

    def holds(self, question: str) -> bool:
        return self._ask(question, "ask({}, [])") is not None

    def choose(self, question: str, allowed: Sequence[list[int]]) -> list[int] | None:
        """The territories of the first answer that is allowed."""
        answer = self._ask(question, f"choose({{}}, {allowed}, Answer)")
        return None if answer is None else list(answer["Answer"])

    def count(self, question: str, territories: list[int]) -> int | None:
        answer = self._ask(question, f"count({{}}, {territories}, Answer)")
        return None if answer is None else int(answer["Answer"])

    def _ask(self, question: str, template: str) -> dict[str, Any] | None:
        try:
            return self._solve(template.format(question.partition("/")[0]))
        except InputError as error:
            raise InputError(f"{question}: {error}") from None

    def _replace(self, predicates: Iterable[str], new: Iterable[str]) -> None:
        self._solve(f"replace_facts({_list(predicates)}, {_list(new)})")

    def _solve(self, goal: str) -> dict[str, Any] | None:
        answers: list[dict[str, Any]] = list(
            self._prolog.query(f"risk_host:guarded({goal}, Fault)")
        )
        if answers and answers[0]["Fault"]:
            raise InputError(" ".join("".join(map(chr, answers[0]["Fault"])).split()))
        return answers[0] if answers else None


def _import_pyswip() -> Any:
    try:
        return require("pyswip", "prolog")
    except Exception as error:
        # pyswip's classes cannot be named here, as it is its import that fails.
        if type(error).__name__ != "SwiPrologNotFoundError":
            raise
        raise InputError(
            "this needs SWI-Prolog. Run: apt install swi-prolog-nox, or brew install swi-prolog"
        ) from None


def _list(terms: Iterable[str]) -> str:
    return f"[{','.join(terms)}]"
