import hashlib
import json
import sys
from itertools import combinations

import networkx as nx
import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk.cli import main
from searchrisk.generate import mapmaking, solving
from searchrisk.generate.order import checked_order
from searchrisk.maps.oddities import find_oddities

ORDERS = [
    {"territories": 6},
    {"territories": 13, "continents": 1},
    {"territories": 20, "continents": 20},
    {},
    {"continents": 6, "size": 7},
    {"size": (3, 4)},
    {"borders": (3, 4)},
    {"borders": (1, 3)},
    {"territories": 12, "borders": 2},
    {"gateways": 2},
    {"territories": 20, "gateways": 1},
    {"gateways": (4, None), "size": (5, None)},
    {"chokepoints": 0},
    {"chokepoints": 5},
    {"territories": 150},
]


def graph_of(board):
    return nx.Graph(dict(enumerate(board.borders)))


def gateways_of(graph, continent):
    return nx.node_boundary(graph, set(graph) - set(continent.territories))


def run(*arguments):
    return CliRunner().invoke(main, ["generate", "map", *map(str, arguments)])


def assert_within(count, limit):
    least, most = limit if isinstance(limit, tuple) else (limit, limit)
    assert (least or 0) <= count <= (count if most is None else most)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("order", ORDERS, ids=str)
def test_a_map_meets_its_order(order, seed):
    board = sr.generate_map(seed=seed, **order)
    graph = graph_of(board)
    assert len(graph) == order.get("territories", 42)
    assert len(board.continents) == order.get("continents", len(board.continents))
    assert nx.is_connected(graph)
    assert nx.is_planar(graph)
    assert sum(map(len, board.borders)) == 2 * graph.number_of_edges()  # all are two-way
    for _, degree in graph.degree:
        assert_within(degree, order.get("borders", (2, 6)))
    assert_within(len(list(nx.articulation_points(graph))), order.get("chokepoints", (0, 7)))
    for continent in board.continents:
        size, gateways = len(continent.territories), len(gateways_of(graph, continent))
        assert nx.is_connected(graph.subgraph(continent.territories))
        assert_within(size, order.get("size", (1, None)))
        assert_within(gateways, order.get("gateways", (0, 6)))
        assert continent.bonus == max(1, round(0.4 * (size + gateways)))


def test_the_usual_limits_are_those_of_the_classic_board():
    order = checked_order(42, None, None, None, None, None)
    board = sr.load_map("classic")
    graph = graph_of(board)
    sizes = [len(each.territories) for each in board.continents]
    gateways = [len(gateways_of(graph, each)) for each in board.continents]
    degrees = [degree for _, degree in graph.degree]
    assert order.continents == 6
    assert order.size == (min(sizes), max(sizes))
    assert order.gateways == (min(gateways), max(gateways))
    assert order.borders == (min(degrees), max(degrees))
    assert order.chokepoints.most == len(list(nx.articulation_points(graph)))


@pytest.mark.parametrize("seed", range(10))
def test_at_its_coordinates_no_borders_meet(seed):
    def side(a, b, c):
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])

    board = sr.generate_map(10 + 6 * seed, seed=seed)
    assert not find_oddities(board)
    for first, second in combinations(graph_of(board).edges, 2):
        if len({*first, *second}) == 4:
            a, b, c, d = (board.coordinates[t] for t in first + second)
            assert side(a, b, c) * side(a, b, d) > 0 or side(c, d, a) * side(c, d, b) > 0


def test_a_seed_gives_the_same_map_on_every_machine():
    text = json.dumps(sr.generate_map(seed=1).to_dict())
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "f78c00a6f58e6907"
    assert sr.generate_map(seed=2) != sr.generate_map(seed=1)


@pytest.mark.parametrize("order", [{}, {"size": 7, "chokepoints": 3}], ids=str)
def test_the_map_does_not_depend_on_how_the_solver_searches(order, monkeypatch):
    import clingo

    usual, control = sr.generate_map(seed=3, **order), clingo.Control
    other_ways = ["--restarts=F,5", "--seed=99", "--sign-def=rnd", "--trans-ext=all"]
    monkeypatch.setattr(clingo, "Control", lambda options: control(options + other_ways))
    assert sr.generate_map(seed=3, **order) == usual


@pytest.mark.parametrize("territories", [10, 42, 150])
def test_bots_finish_their_games(territories):
    board = sr.generate_map(territories, seed=0)
    bots = ["fuzzy:hunter", "fuzzy:builder", "fuzzy:berserker"]
    result = sr.match(bots, 12, map=board, seed=0, workers=1)
    assert (sum(result.wins), result.faults) == (12, [])


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        ({"continents": 6, "size": (8, 9)}, "6 continents of size 8 to 9 cannot hold 42"),
        ({"borders": 1}, "not connected"),
        ({"borders": 6}, "must cross"),
        ({"territories": 41, "borders": 3}, "two ends"),
        ({"gateways": 0}, "not connected"),
        ({"continents": 1, "gateways": 1}, "lone continent"),
        ({"gateways": 8}, "too few territories"),
        ({"chokepoints": 41}, "not chokepoints"),
        ({"gateways": 1, "chokepoints": 0}, "only gateway"),
        ({"territories": 8, "borders": 2, "chokepoints": 1}, "clingo found no map of 8"),
    ],
    ids=str,
)
def test_an_impossible_order_says_why(order, cause, monkeypatch):
    monkeypatch.setattr(mapmaking, "CONFLICTS", 500)
    with pytest.raises(sr.InputError, match=f"impossible.*{cause}"):
        sr.generate_map(seed=0, **order)


@pytest.mark.parametrize(
    "order",
    [
        {"territories": 5},
        {"territories": 10**9},
        {"territories": "42). :- a"},
        {"continents": 43},
        {"seed": 1.5},
        {"size": (5, 4)},
        {"size": (1, 2, 3)},
        {"borders": (4, 6)},
        {"gateways": "2"},
        {"chokepoints": -1},
    ],
    ids=str,
)
def test_a_bad_argument_is_named(order):
    with pytest.raises(sr.InputError, match=f"^{next(iter(order))}: "):
        sr.generate_map(**order)


def test_a_missing_clingo_gives_the_command_that_installs_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "clingo", None)
    result = run()
    assert result.exit_code == 2
    assert 'pip install "clingo>=' in result.stderr


def test_only_numbers_reach_the_solver():
    with pytest.raises(ValueError, match="format code"):
        solving.Solver("puzzle.lp", {"holds": [("1). #script",)]}, solving.Effort(1))


def test_playouts_show_up_a_continent_that_pays_too_much():
    inline = sr.generate_map(24, 4, size=6, seed=0).to_dict()
    fair = sr.measure_balance(inline, 150, seed=0)
    name = max(fair.continents, key=lambda name: fair.continents[name].games)
    inline["continents"][name]["bonus"] = 60
    unfair = sr.measure_balance(inline, 150, seed=0)
    assert fair.continents[name].interval[1] < unfair.continents[name].interval[0]
    assert sum(seat.wins for seat in fair.seats) + fair.unfinished == fair.games == 150


def test_the_command_prints_only_the_map_and_reports_beside_it():
    result = run("--territories", 20, "--continents", 3, "--borders", "-4", "--seed", 7)
    board = sr.generate_map(20, 3, borders=(None, 4), seed=7)
    assert sr.load_map(json.loads(result.stdout)) == board
    assert all(continent.name in result.stderr for continent in board.continents)


def test_with_json_the_report_is_a_field_of_the_map():
    first, second = (run("--seed", 7, "--games", 8, "--json").stdout for _ in range(2))
    assert first == second
    assert sr.load_map(json.loads(first)) == sr.generate_map(seed=7)
    assert json.loads(first)["balance"]["games"] == 8


def test_a_file_is_replaced_only_when_asked(tmp_path):
    file = tmp_path / "map.json"
    file.write_text("mine")
    assert (run("--out", file).exit_code, file.read_text()) == (2, "mine")
    run("--out", file, "--overwrite", "--games", 0, "--seed", 1)
    assert sr.load_map(file) == sr.generate_map(seed=1)
