"""What speed.py times. Names and pages are seeded samples, and the questions are ones that nothing was tuned on."""

import importlib.util
import random
import sysconfig
from pathlib import Path

from search_cases import read_cases

from stdlore.store.catalog import Catalog

PEER_TOOLS = {
    "search_docs, text",
    "search_docs, name",
    "get_docs, entry",
    "get_docs, largest pages",
    "compare_versions, name",
    "whatsnew_for_version",
    "list_versions",
    "detect_python_version",
}

ONE_TOOL_SERVER = """
from mcp.server import MCPServer
server = MCPServer("one")
@server.tool()
def echo(text: str) -> str:
    return text
server.run()
"""

BARE_COMMAND = """
import pydantic, typer
class Model(pydantic.BaseModel):
    name: str
def show(name: str):
    print(Model(name=name).name)
typer.run(show)
"""

_STDLIB = Path(sysconfig.get_path("stdlib"))
_KINDS = ("new_module", "new_feature", "deprecation", "removal", "performance")


def tool_calls() -> dict[str, list[dict]]:
    """By label, which starts with the tool's name."""
    docset, pick = Catalog().find("python", "3.13"), random.Random(0).sample
    old = set(Catalog().find("python", "3.11").names("py:*"))
    names = pick(sorted(old.intersection(docset.names("py:*"))), 900)
    entries = [docset.named(name)[0] for name in names[:300]]
    pages = sorted(docset.pages(), key=lambda page: -page.end)[:30]
    modules = pick(sorted(old.intersection(docset.names("py:module"))), 40)
    questions = [case["query"] for name in ("fresh-heldout", "stackoverflow-heldout") for case in read_cases(name)]
    sources = sorted((path.read_text(encoding="utf-8") for path in _STDLIB.glob("*.py")), key=len)
    on = {"version": "3.13"}
    return {
        "search_docs, text": [on | {"query": query} for query in dict.fromkeys(questions)],
        "search_docs, name": [on | {"query": name} for name in names[300:600]],
        "search_docs, 10,000 characters": [on | {"query": docset.text(page)[:10_000]} for page in pages],
        "get_docs, entry": [on | {"slug": entry.place.slug, "anchor": entry.anchor} for entry in entries],
        "get_docs, name": [on | {"slug": name} for name in names[600:]],
        "get_docs, largest pages": [on | {"slug": page.slug} for page in pages],
        "get_docs, module outline": [on | {"slug": name, "outline": True} for name in modules],
        "get_docs, installed name": [{"slug": f"pydantic.{name}"} for name in _pydantic()],
        "compare_versions, name": [{"symbol": name, "v1": "3.11", "v2": "3.13"} for name in names[600:]],
        "compare_versions, module": [{"symbol": name, "v1": "3.11", "v2": "3.13"} for name in modules],
        "whatsnew_for_version": [{"version": version, "kind": kind} for version in ("3.11", "3.13") for kind in _KINDS],
        "check_code, 150-300 lines": [{"code": code} for code in sources if 150 <= code.count("\n") <= 300],
        "check_code, 2,000 lines or more": [{"code": code} for code in sources if code.count("\n") >= 2000],
        "lookup_package_docs": [{"package": name} for name in ("attrs", "six", "idna", "typer", "sphinx")],
        "list_versions": [{}] * 30,
        "detect_python_version": [{}] * 30,
        "status": [{}] * 30,
    }


def quick_commands() -> list[list[str | Path]]:
    return [
        ["lookup", "json.loads", "--python", "3.13"],
        ["lookup", "library/stdtypes", "--python", "3.13"],
        ["search", "copy a folder and skip some files", "--python", "3.13"],
        ["compare", "shutil.rmtree", "3.11", "3.13"],
        ["compare", "os"],
        ["whatsnew", "3.13"],
        ["check", _STDLIB / "bisect.py", "--python", "3.10-3.14"],
        ["list"],
        ["setup", "cursor"],
    ]


def slow_commands(folder: Path, html: Path | None) -> list[list[str | Path]]:
    bundle = folder / "docs.stdlore"
    building = [["build-index", "--force", "--from", html], ["add", html, "--name", "site"], ["refresh", "site"]]
    return [
        ["check", _STDLIB / "asyncio", "--python", "3.10-3.14"],
        ["package", "packaging"],
        ["doctor"],
        ["validate-corpus", "3.13"],
        ["reindex", "3.13"],
        ["export", "3.13", "-o", bundle],
        ["remove", "3.13"],
        ["import", bundle],
        *(building if html else []),
        *(
            [["embed", "3.13"]]
            if importlib.util.find_spec("onnxruntime") and (folder / "home/vectors").exists()
            else []
        ),
    ]


def _pydantic() -> list[str]:
    import pydantic

    return random.Random(0).sample(sorted(pydantic.__all__), 40)
