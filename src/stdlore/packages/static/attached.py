"""The docstrings that NumPy keeps in Python files, and attaches to its compiled objects when it is imported."""

import functools
import re
from pathlib import Path
from typing import NamedTuple

from stdlore.packages.static.objects import Object
from stdlore.project.files import Stamp, read_text
from stdlore.project.modules import Finder

_HOLDERS = ("numpy._core._add_newdocs", "numpy.core._add_newdocs")
_CALL = re.compile(
    r"""^(?:add_newdoc\(\s*['"][\w.]+['"],\s*['"](\w+)['"],\s*(?:\(['"](\w+)['"],\s*)?"""
    r"""|_array_method_doc\(\s*['"](\w+)['"],\s*(?:"([^"\n]*)"|'([^'\n]*)'),\s*)[rf]?\"\"\"(.*?)\"\"\"""",
    re.MULTILINE | re.DOTALL,
)
_SIGNATURES = re.compile(r"\A(?:\s*[\w.]+\((.*?)\)[ \t]*\n(?:\s*--\n|(?=[ \t]*\n)))+", re.DOTALL)


class Attached(NamedTuple):
    signature: str = ""
    """As NumPy's manual shows it, which says more than any one of the stub's overloads."""
    docstring: str = ""


def attached_to(finder: Finder, subject: Object) -> Attached:
    """Only for what a stub declares at NumPy's top level or in its core, which is what those files describe."""
    module = subject.module.name
    is_core = module == "numpy" or module.startswith(("numpy._core.", "numpy.core."))
    is_declared = is_core and subject.file is not None and subject.file.suffix == ".pyi"
    holder = is_declared and next((found.source for name in _HOLDERS if (found := finder.find(name))), None)
    path = subject.name.removeprefix(f"{module}.").replace("_ArrayOrScalarCommon.", "ndarray.")
    return _read(holder, finder.files.stamp(holder)).get(path, Attached()) if holder else Attached()


@functools.lru_cache(maxsize=4)
def _read(holder: Path, stamp: Stamp) -> dict[str, Attached]:
    return {
        f"ndarray.{method}" if method else f"{name}.{member}".rstrip("."): _split(text, "".join(parameters))
        for name, member, method, *parameters, text in _CALL.findall(read_text(holder))
    }


def _split(text: str, parameters: str) -> Attached:
    head = _SIGNATURES.match(text)
    written = " ".join((parameters or (head[1] if head else "")).replace("\\\n", "").split())
    docstring = text[head.end() if head else 0 :].replace("${ARRAY_FUNCTION_LIKE}", "like : array_like, optional")
    is_plain = written and "{" not in written and "\\" not in written
    return Attached(f"({re.sub(r'^[$]?self(, /)?(, |$)', '', written)})" if is_plain else "", f"\n{docstring}")
