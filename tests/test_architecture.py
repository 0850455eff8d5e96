"""The code is as docs/architecture.md describes it."""

import graphlib
import re
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
_, PYTHON, CORE, *_ = (ROOT / "docs/architecture.md").read_text().split("\n## ")
PARTS = pytest.mark.parametrize(
    ("section", "folder", "package"),
    [
        (PYTHON, ROOT / "searchrisk", "searchrisk"),
        (CORE, ROOT / "ext/searchrisk/_core", "searchrisk._core"),
    ],
    ids=["package", "core"],
)
MOST_MODULES = 14


def layers(section):
    rows = (re.findall(r"`(\w+)[/.py]+`", row) for row in re.findall(r"^\|.*", section, re.M))
    return {name: depth for depth, names in enumerate(rows) for name in names}


def sources(folder):
    """By dotted name within the folder, the files of each module."""
    found = defaultdict(list)
    for path in folder.rglob("*"):
        name = ".".join(path.relative_to(folder).with_suffix("").parts)
        if path.suffix in (".py", ".pyx", ".pxd") and not name.startswith(("__", "_core")):
            found[name].append(path)
    return found


def imports(folder, package):
    """For each module, those that it imports or cimports, at any depth of its code."""
    modules, graph = sources(folder), defaultdict(set)
    statement = rf"^\s*from {re.escape(package)}\.([\w.]+) c?import \(?\s*(\w+)"
    for name, paths in modules.items():
        for module, first in re.findall(statement, "".join(map(Path.read_text, paths)), re.M):
            choices = (f"{module}.{first}", module, f"{module}.__init__")
            graph[name] |= {next((each for each in choices if each in modules), name)} - {name}
    return graph


def top(name):
    return name.partition(".")[0]


@PARTS
def test_the_page_lists_every_part_and_no_other(section, folder, package):
    assert set(layers(section)) == set(map(top, sources(folder)))


@PARTS
def test_imports_point_one_way(section, folder, package):
    depth, graph = layers(section), imports(folder, package)
    assert sum(map(len, graph.values())) > 100
    pairs = {(top(name), top(other)) for name in graph for other in graph[name]}
    assert not {(upper, lower) for upper, lower in pairs if depth[lower] < depth[upper]}


@PARTS
def test_no_modules_or_folders_import_each_other_in_a_circle(section, folder, package):
    graph, folders = imports(folder, package), defaultdict(set)
    for name, others in graph.items():
        folders[top(name)] |= set(map(top, others)) - {top(name)}
    for each in (graph, folders):
        assert set(graphlib.TopologicalSorter(each).static_order()) >= set(each)


@PARTS
def test_no_folder_but_the_commands_is_crowded(section, folder, package):
    sizes = defaultdict(int)
    for name in sources(folder):
        sizes[name.rpartition(".")[0]] += not name.endswith("__init__")
    assert not {name for name, size in sizes.items() if size > MOST_MODULES} - {"cli"}
