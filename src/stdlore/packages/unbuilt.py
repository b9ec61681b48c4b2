"""Standard library names while no manual is indexed: typeshed's signatures with the interpreter's docstrings."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from stdlore.errors import NotFoundError
from stdlore.history.status import status_line
from stdlore.packages.answers import Answer
from stdlore.packages.interpreter_docs import RUNNING, find_docstring
from stdlore.project.choice import detect
from stdlore.readers.python import document_of
from stdlore.readers.python.description import Description
from stdlore.stubs import Symbol, typeshed
from stdlore.text import code_span, sentences, shorten
from stdlore.versions import LATEST, minor_version, version_key


def python_version(asked: str | None, folder: Path | None) -> str:
    """The version that was asked for or detected, or the nearest that typeshed covers."""
    detection = None if asked else detect(folder)
    wanted = minor_version(asked) if asked else detection.version if detection else RUNNING
    known = typeshed().versions
    return RUNNING if wanted == LATEST else sorted([known[0], wanted, known[-1]], key=version_key)[1]


def answer(name: str, version: str, folder: Path | None, *, as_outline: bool = False) -> Answer:
    name = name if typeshed().find(name) else _completed(name, version)
    symbol, status = typeshed().find(name), status_line([], name, version)
    if symbol is None or not symbol.exists(version):
        raise _miss(name, version, status)
    docstring, origin = find_docstring(name, symbol, version, folder)
    head = f"class {name}" if symbol.kind == "class" else name
    signature = symbol.signature(version) if symbol.kind != "module" else None
    kind = "function" if signature and symbol.kind == "data" else symbol.kind
    document = document_of([Description(name, kind, [head + (signature or "")], docstring)])
    members = _member_list(symbol, version, as_outline)
    text = members if members and as_outline else "\n\n".join(filter(None, [document.markdown, members]))
    sources = f"typeshed's stubs and {origin}" if docstring else "typeshed's stubs"
    return Answer(name, name, text, document.entries[-1], sentences(status, f"This is from {sources}."))


def search_names(query: str, version: str, limit: int) -> list[str]:
    """Names that have every word of the query among their parts: whole parts first, then the shortest."""
    words = set(re.findall(r"[^\W_]+", query.casefold()))
    if not words or len(words) > 6:
        return []
    exact = [query] if (symbol := typeshed().find(query)) and symbol.exists(version) else []
    found = [name for name in _candidates(version, words) if _matches(name, words)]
    last = re.split(r"[.\s]", query)[-1].casefold()
    found.sort(key=lambda name: (name.rpartition(".")[2].casefold() != last, name.count("."), len(name), name))
    existing = (name for name in found[:200] if _is_offered(name, version))
    return list(dict.fromkeys([*exact, *existing]))[:limit]


def _completed(name: str, version: str) -> str:
    """`Path.walk` as `pathlib.Path.walk`, when only one definition ends so."""
    if name.partition(".")[0] in sys.stdlib_module_names:
        return name
    endings = [found for found in search_names(name, version, 20) if found.endswith(f".{name}")]
    definitions = {symbol.name for found in endings if (symbol := typeshed().find(found))}
    return endings[0] if len(definitions) == 1 else name


def _candidates(version: str, words: set[str]) -> Iterator[str]:
    """Modules, their members, and the members of built-in classes and of classes that the query names."""
    for module_name in typeshed().module_names():
        module = typeshed().module(module_name) if "._" not in f".{module_name}" else None
        if module is None or module_name.partition(".")[0] in {"distutils", "lib2to3", "encodings"}:
            continue
        prefix = "" if module_name == "builtins" else f"{module_name}."
        yield module_name
        for name in module.member_names():
            yield prefix + name
            is_opened = not prefix or name.casefold() in words
            if is_opened and (member := module.member(name)) and member.kind == "class":
                yield from (f"{prefix}{name}.{inner}" for inner in member.member_names())


def _matches(name: str, words: set[str]) -> bool:
    last, parts = name.rpartition(".")[2].casefold(), set(re.split(r"[._]", name.casefold()))
    return not last.startswith("_") and words <= parts and not words.isdisjoint(last.split("_"))


def _is_offered(name: str, version: str) -> bool:
    symbol = typeshed().find(name)
    return symbol is not None and symbol.exists(version)


def _member_list(symbol: Symbol, version: str, as_outline: bool) -> str:
    members = symbol.members() if symbol.kind in {"module", "class"} else {}
    public = {name: member for name, member in members.items() if not name.startswith("_") and member.exists(version)}
    if as_outline:
        return "\n".join(f"- {code_span(name + (member.signature(version) or ''))}" for name, member in public.items())
    return f"**Members:** {shorten(', '.join(map(code_span, public)), 1500)}" if public else ""


def _miss(name: str, version: str, status: str | None) -> NotFoundError:
    missing = f"typeshed's stubs for Python {version} have no {code_span(shorten(name, 120))}."
    near = [] if status else search_names(name.rpartition(".")[2], version, 5)
    hint = f"Did you mean {', '.join(map(code_span, near))}?" if near else ""
    return NotFoundError(status or missing, hint)
