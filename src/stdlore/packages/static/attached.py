"""The docstrings that NumPy keeps in Python files, and attaches to its compiled objects when it is imported."""

import functools
import re
from pathlib import Path

from stdlore.packages.static.objects import Object
from stdlore.project.files import Files, Stamp
from stdlore.project.modules import Finder

_HOLDERS = ("numpy._core._add_newdocs", "numpy.core._add_newdocs")
_CALL = re.compile(
    r"""^(?:add_newdoc\(\s*['"][\w.]+['"],\s*['"](\w+)['"],\s*(?:\(['"](\w+)['"],\s*)?"""
    r"""|_array_method_doc\(\s*['"](\w+)['"],\s*(?:"[^"\n]*"|'[^'\n]*'),\s*)[rf]?\"\"\"(.*?)\"\"\"""",
    re.MULTILINE | re.DOTALL,
)
_SIGNATURES = re.compile(r"\A(?:\s*[\w.]+\(.*?\)[ \t]*\n(?:\s*--\n|\s*?\n))+", re.DOTALL)


def attached_docstring(finder: Finder, subject: Object) -> str:
    """Only for what a stub declares at NumPy's top level or in its core, which is what those files describe."""
    module = subject.module
    is_declared = subject.file is not None and subject.file.suffix == ".pyi"
    is_core = module.name == "numpy" or module.name.startswith(("numpy._core.", "numpy.core."))
    if not (is_declared and is_core):
        return ""
    holder = next((found.source for name in _HOLDERS if (found := finder.find(name))), None)
    path = subject.name.removeprefix(f"{module.name}.").replace("_ArrayOrScalarCommon.", "ndarray.")
    return _docstrings(holder, finder.files.stamp(holder)).get(path, "") if holder else ""


@functools.lru_cache(maxsize=4)
def _docstrings(holder: Path, stamp: Stamp) -> dict[str, str]:
    calls = _CALL.findall(Files().text(holder))
    return {
        f"ndarray.{method}" if method else f"{name}.{member}".rstrip("."): "\n" + _SIGNATURES.sub("", text)
        for name, member, method, text in calls
    }
