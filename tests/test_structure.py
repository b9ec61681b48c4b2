"""The rules of docs/architecture.md."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "src/stdlore"
LAYERS = [
    "__init__ model errors settings text slugs scratch",
    "versions processes",
    "results",
    "readers",
    "store",
    "net",
    "stubs",
    "project",
    "sources",
    "indexing",
    "data semantic",
    "query",
    "history",
    "packages",
    "sites build bundles doctor clients",
    "api",
    "render",
    "server",
    "cli",
    "__main__",
]
HEIGHT = {name: height for height, names in enumerate(LAYERS) for name in names.split()}
MODULES = sorted(PACKAGE.rglob("*.py"))


def part_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = (f"{prefix}{alias.name}".split(".") for alias in node.names)
            yield from (name[1] for name in names if name[0] == "stdlore" and name[1:] and name[1] in HEIGHT)


def test_imports_point_one_way():
    upward = [
        f"{path.relative_to(PACKAGE)} imports {part}"
        for path in MODULES
        for part in imported_parts(path)
        if part != part_of(path) and HEIGHT[part] >= HEIGHT[part_of(path)]
    ]
    assert upward == []


def test_all_sql_is_in_the_store():
    sql = re.compile(r"\bSELECT .* FROM \w|\bINSERT (OR \w+ )?INTO\b|\bCREATE (VIRTUAL )?TABLE\b")
    outside = [path for path in MODULES if part_of(path) != "store" and sql.search(path.read_text(encoding="utf-8"))]
    assert outside == []


def test_each_module_is_short_enough_to_have_one_job():
    assert [path for path in MODULES if len(path.read_bytes().splitlines()) > 400] == []
