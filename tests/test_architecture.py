"""The code is as docs/architecture.md describes it."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
_, PYTHON, CORE, _ = (ROOT / "docs/architecture.md").read_text().split("\n## ")


def rows(section):
    found = (re.findall(r"`(\w+)[/.py]*`", row) for row in re.findall(r"^\|.*", section, re.M))
    return [set(names) for names in found if names]


def modules(folder, suffixes):
    sources = (path for path in folder.rglob("*") if path.suffix in suffixes)
    names = {Path(path.relative_to(folder).parts[0]).stem for path in sources}
    return {name for name in names if not name.startswith("_")}


def test_the_page_lists_every_module_and_no_other():
    assert set().union(*rows(PYTHON)) == modules(ROOT / "searchrisk", {".py"})
    assert set().union(*rows(CORE)) == modules(ROOT / "ext/searchrisk/_core", {".pyx", ".pxd"})


def test_imports_point_one_way():
    layers = {name: depth for depth, names in enumerate(rows(PYTHON)) for name in names}
    upward = set()
    for path in (ROOT / "searchrisk").rglob("*.py"):
        importer = Path(path.relative_to(ROOT / "searchrisk").parts[0]).stem
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("searchrisk."):
                imported = node.module.split(".")[1]
                if layers.get(imported, len(layers)) < layers.get(importer, 0):
                    upward.add((importer, imported))
    assert upward == {("positions", "drawing"), ("battles", "drawing")}
