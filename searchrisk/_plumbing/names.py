"""Finds the name that a person meant, whatever its case, accents and separators."""

import re
import reprlib
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property

from searchrisk._plumbing.synonyms import COMPASS, SYNONYMS
from searchrisk.errors import InputError

LONGEST_NAME = 200
MOST_LISTED = 8

# Letters that Unicode does not split into a base letter and an accent.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"})
# Those that a name can do without. In Japanese or Hindi, a mark makes another letter.
_ACCENTS = re.compile(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\ufe00-\ufe0f]")
_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015.,:;/'`\u2018\u2019\"()]+")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")

_SHORT = reprlib.Repr()
_SHORT.maxstring = 80
_SHORT.maxlevel = 2


def quote(value: object) -> str:
    """A user's value for a message: in quotes, cut short, with control characters escaped."""
    return _SHORT.repr(value)


def printable(text: str) -> str:
    """A user's text with escapes for the characters that would steer a terminal or break XML."""
    return _CONTROLS.sub(lambda found: repr(found[0])[1:-1], text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def _without_case(text: str) -> str:
    return unicodedata.normalize("NFKD", text.strip()).casefold()


def _as_words(text: str) -> str:
    if text.isascii():  # it has no accents, and this is several times as fast
        return _SEPARATORS.sub(" ", text.lower()).strip()
    return _ACCENTS.sub("", _as_accented_words(text)).translate(_PLAIN_LETTERS).strip()


def _as_accented_words(text: str) -> str:
    letters = (c for c in _without_case(text) if unicodedata.category(c) != "Cf")
    return _SEPARATORS.sub(" ", "".join(letters)).strip()


def fold(text: str) -> str:
    """What is left of a name without its case, accents and separators."""
    return _as_words(text).replace(" ", "")


def fold_but_accents(text: str) -> str:
    return _as_accented_words(text).replace(" ", "")


def _abbreviated(text: str) -> str:
    """The same for 'Eastern Australia', 'East Australia' and 'E. Australia'."""
    return "".join(COMPASS.get(word, word) for word in _as_words(text).split())


@cache
def _synonyms() -> dict[str, tuple[str, ...]]:
    return {fold(name): group for group in SYNONYMS for name in group}


Spellings = dict[str, list[int]]


class Names:
    """The names of one kind of thing. `aliases` maps further spellings to names."""

    def __init__(
        self, kind: str, names: Sequence[str], aliases: Mapping[str, str] | None = None
    ) -> None:
        self.kind = kind
        self.names = tuple(names)
        self.exact = {name: index for index, name in enumerate(self.names)}
        self._aliases = aliases or {}

    def index(self, text: object, field: str = "") -> int:
        """The index of the one name that `text` means, or an InputError about `field`."""
        try:
            return self.exact[text]  # type: ignore[index]
        except (KeyError, TypeError):
            pass
        if isinstance(text, str):
            found = self.matches(text)
            if len(found) == 1:
                return found[0]
            cause = self._ambiguous(text, found) if found else self._unknown(text)
            raise InputError(cause, field, code="unknown_name")
        raise InputError(f"expected a {self.kind} name, got {quote(text)}", field, code="bad_value")

    def match(self, text: object, field: str = "") -> str:
        """The one name that `text` means, in its own spelling."""
        return self.names[self.index(text, field)]

    def matches(self, text: str) -> Sequence[int]:
        """The indices of the names that are closest to being `text`: none, one or several."""
        if text in self.exact:
            return (self.exact[text],)
        if len(text) <= LONGEST_NAME:
            for simplify, spellings in self._levels:
                if found := spellings.get(simplify(text)):
                    return found
        return ()

    @cached_property
    def _levels(self) -> list[tuple[Callable[[str], str], Spellings]]:
        """From strict to loose, so that '1 11' finds '1-11' on a map that also has '11-1'."""
        levels: list[tuple[Callable[[str], str], Spellings]] = [
            (simplify, _group((simplify(name), index) for name, index in self.exact.items()))
            for simplify in (_without_case, _as_words, fold)
        ]
        others = list(self._alternatives())
        return [
            *levels,
            (fold, _group((fold(name), index) for name, index in others)),
            (_abbreviated, _group((_abbreviated(name), i) for name, i in self.exact.items())),
            (_abbreviated, _group((_abbreviated(name), index) for name, index in others)),
        ]

    def _alternatives(self) -> Iterable[tuple[str, int]]:
        for alias, name in self._aliases.items():
            yield alias, self.exact[name]
        for name, index in self.exact.items():
            yield from ((synonym, index) for synonym in _synonyms().get(fold(name), ()))

    def _ambiguous(self, text: str, found: Sequence[int]) -> str:
        return f"ambiguous {self.kind} {quote(text)}: it could be {self._either(found)}"

    def _unknown(self, text: str) -> str:
        message = f"unknown {self.kind} {quote(text)}"
        if guesses := self._guesses(fold(text[:LONGEST_NAME])):
            return f"{message}; did you mean {self._either(guesses)}?"
        if 0 < len(self.names) <= MOST_LISTED:
            return f"{message}; expected {self._either(range(len(self.names)))}"
        return message

    def _guesses(self, key: str) -> list[int]:
        """The names that start with `key`, or else the one that is spelt most like it."""
        import difflib

        known = {
            text: at for way, level in self._levels if way is fold for text, at in level.items()
        }
        close = [spelling for spelling in known if key and spelling.startswith(key)]
        close = close or difflib.get_close_matches(key, known, n=1)
        return sorted({index for spelling in close for index in known[spelling]})

    def _either(self, indices: Sequence[int]) -> str:
        shown = [quote(self.names[index]) for index in indices[:MOST_LISTED]]
        if len(indices) > MOST_LISTED:
            shown.append(f"{len(indices) - MOST_LISTED} more")
        return " or ".join(filter(None, (", ".join(shown[:-1]), shown[-1])))


def _group(pairs: Iterable[tuple[str, int]]) -> Spellings:
    spellings: Spellings = {}
    for key, index in pairs:
        if key and index not in spellings.setdefault(key, []):
            spellings[key].append(index)
    return spellings
