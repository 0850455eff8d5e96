"""Ways to damage JSON values and text. Small changes are likeliest, as they get furthest."""

import copy
import re

NUMBERS = [
    *(0, 1, 2, 3, 4, 5, 8, 9, 64, 65, -1, 1000, 1024, 1025, 10**4, 10**5, 10**6, 10**6 + 1),
    *(2**15, 2**31 - 1, 2**31, -(2**31), 2**64, 0.5, 3.0, 1e-300, 1e308),
]
WORDS = [
    *("", " ", "red", "BLUE", "neutral", "wild", "unknown", "unknown:Peru", "cavalry:", "none"),
    *("claim", "setup", "capital", "place", "attack", "occupy", "fortify", "over", "trade"),
    *("end_turn", "end_attack", "missions", "capitals", "risiko", "fixed", "unlimited", "Peru"),
    *("Asia", "{x}", "%s", "\x00", "\x1b[2J", "\ud800", "é" * 300, "²", "٣"),
]
ODD_VALUES = [*NUMBERS, *WORDS, None, True, False, [], {}, [[]], [None], {"": {}}, ["wild"] * 5]
ODD_BYTES = [
    *(b"", b"\n", b"\r", b"\t", b" ", b",", b";", b"=", b"|", b'"', b"'", b"#", b"_", b"-", b"."),
    *(b"[", b"]", b"{", b"}", b"\\", b"\\ud800", b"\x00", b"\xff", b"\xef\xbb\xbf", "²".encode()),
]
ODD_NUMBERS = [
    *(str(number).encode() for number in NUMBERS),
    *(b"9" * 30, b"9" * 5000, b"1e999", b"nan", b"NaN", b"1.000", b"1,200", b"-0", "٣".encode()),
]
_TOKEN = re.compile(rb"[\w.\x80-\xff]+")


def _places(value):
    for key in list(value if isinstance(value, dict) else range(len(value))):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


def _some_place(value, chance):
    """Each step down is even, so that a small field is hit as often as a large one."""
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if isinstance(value[key], dict | list) and value[key] and chance.random() < 0.8:
        return _some_place(value[key], chance)
    return value, key


def _like(value, data, chance):
    """Another value of the same type, which passes the check of types and meets the later ones."""
    if type(value) is bool:
        return not value
    if type(value) is int:
        return chance.choice([value + 1, value - 1, *chance.sample(NUMBERS, 4)])
    pool = [each for parent, key in _places(data) for each in (key, parent[key])]
    kin = [each for each in chance.choice((pool, ODD_VALUES)) if type(each) is type(value)]
    return chance.choice(kin or ODD_VALUES)


def damaged_json(data, chance, relative=None):
    """`relative` is another good value, whose fields may be mixed in."""
    data = copy.deepcopy(data)
    for _ in range(chance.choice((1, 1, 1, 2, 4))):
        if not data:
            break
        (parent, key), way = _some_place(data, chance), chance.random()
        if way < 0.1:
            del parent[key]
        elif way < 0.2 and isinstance(parent, list):
            parent += copy.deepcopy([parent[key]] * chance.choice((1, 1, 5, 70)))
        elif way < 0.2:
            spelling = chance.choice((key.upper(), key + "x", str(_like(key, data, chance))))
            parent[spelling] = chance.choice((parent.pop, copy.deepcopy(parent).get))(key)
        elif way < 0.45 and relative:
            field = chance.choice(list(relative))
            data[field] = copy.deepcopy(relative[field])
        elif way < 0.85:
            parent[key] = copy.deepcopy(_like(parent[key], data, chance))
        else:
            parent[key] = copy.deepcopy(chance.choice(ODD_VALUES))
    return data


def _with_other_token(data, chance):
    tokens = list(_TOKEN.finditer(data[:30_000]))
    if not tokens:
        return data
    old, other = chance.choice(tokens), chance.choice(tokens)[0]
    odd = chance.choice(ODD_NUMBERS) if old[0][:1].isdigit() else old[0].swapcase()
    new = chance.choice((other, other, odd, odd, b"", old[0][:-1], old[0] + b" " + other))
    if chance.random() < 0.2 and len(old[0]) > 1:
        return data.replace(old[0], new, 100)
    return data[: old.start()] + new + data[old.end() :]


def _with_other_line(data, chance):
    lines = data.split(b"\n")
    at = chance.randrange(len(lines))
    lines[at : at + chance.choice((0, 1, 1, 3))] = chance.choices(lines, k=chance.choice((0, 1)))
    return b"\n".join(lines)


def _with_other_bytes(data, chance):
    start, source = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
    patch = chance.choice([*ODD_BYTES, chance.randbytes(1), data[source : source + 30]])
    return data[:start] + patch + data[start + chance.choice((0, 1, 1, 4, 30)) :]


def _with_long_run(data, chance):
    """Finds limits, and work that grows with the square of the input."""
    start = chance.randrange(len(data) + 1)
    line = data[data.rfind(b"\n", 0, start) + 1 : data.find(b"\n", start) + 1]
    piece = chance.choice((chance.choice(ODD_BYTES), b"7", data[start : start + 7], line))
    size = chance.choice((300, 5000, 150_000))
    return data[:start] + piece * (size // max(len(piece), 1)) + data[start:]


def _cut_short(data, chance):
    return data[: chance.randrange(len(data) + 1)]


def _saved_otherwise(data, chance):
    text = data.decode("latin-1").replace("\n", chance.choice(("\r\n", "\r", "\n\n")))
    return text.encode(chance.choice(("utf-16", "utf-8-sig", "utf-32", "utf-16-le", "latin-1")))


_WAYS = {
    _with_other_token: 45,
    _with_other_line: 20,
    _with_other_bytes: 27,
    _with_long_run: 2,
    _cut_short: 3,
    _saved_otherwise: 3,
}


def damaged_bytes(data, chance):
    for way in chance.choices(list(_WAYS), list(_WAYS.values()), k=chance.choice((1, 1, 2, 5))):
        data = way(data, chance)
    return data
