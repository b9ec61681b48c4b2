"""Where an environment looks for modules. Its .pth files and editable finders are read as text, and never run."""

import ast
import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from stdlore.project.files import Files

# setuptools writes `'name': 'path'`, as scikit-build-core does, and `editables` writes `map_module('name', 'path')`.
_REDIRECTION = re.compile(r"""(['"])([\w.]+)\1\s*[:,]\s*('(?:[^'\\\n]|\\.)+'|"(?:[^"\\\n]|\\.)+")""")


class Root(NamedTuple):
    """A folder that holds top-level modules or, when `module` is set, the place of that one module."""

    path: Path
    module: str = ""
    added_by: Path | None = None
    """The .pth file that names it."""


def search_path(site_folders: list[Path], files: Files) -> list[Root]:
    roots = []
    for folder in site_folders:
        roots.append(Root(folder))
        for name in sorted(files.listing(folder)):
            if name.endswith(".pth") and not name.startswith("."):
                roots += _added_roots(folder / name, files)
    return roots


def _added_roots(pth: Path, files: Files) -> Iterator[Root]:
    for line in map(str.rstrip, files.text(pth).splitlines()):
        if imported := re.match(r"import[ \t]+(\w+)", line):
            yield from _redirections(pth, imported[1], files)
        elif line and not line.startswith("#"):
            yield Root(Path(os.path.normpath(pth.parent / line)), added_by=pth)


def _redirections(pth: Path, finder: str, files: Files) -> Iterator[Root]:
    text = files.text(pth.with_name(f"{finder}.py"))
    if "editable" not in finder and "RedirectingFinder" not in text:
        return
    for _, module, literal in _REDIRECTION.findall(text):
        with contextlib.suppress(SyntaxError, ValueError):
            path = Path(ast.literal_eval(literal))
            if path.is_absolute():
                yield Root(path.parent if path.stem == "__init__" else path, module, pth)
