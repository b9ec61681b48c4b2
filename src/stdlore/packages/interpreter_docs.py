"""The docstrings of the standard library: from an interpreter's source files, else from its compiled modules."""

import functools
import importlib
import importlib.machinery
import importlib.util
import inspect
import os
import sys
import sysconfig
from pathlib import Path

from stdlore.packages.static.describing import docstring_of
from stdlore.packages.static.resolver import Resolver
from stdlore.project.environment import find_environment
from stdlore.project.files import Files
from stdlore.project.modules import Finder
from stdlore.stubs import Symbol

RUNNING = "{}.{}".format(*sys.version_info)

_ACTS_ON_IMPORT = {"readline"}  # It writes to the terminal.


def find_docstring(name: str, symbol: Symbol, version: str, folder: Path | None) -> tuple[str, str]:
    """A docstring, and in words where it is from. The project's interpreter is read, and never run."""
    names = list(dict.fromkeys([name, *symbol.names]))
    environment = find_environment(folder)
    own = environment.standard_library() if environment and environment.version == version else None
    library, python = (own, version) if own else (Path(sysconfig.get_path("stdlib")), RUNNING)
    resolver = Resolver(Finder([library], Files()), python, standard=())
    for found in filter(None, map(resolver.find, names)):
        if found.file and (docstring := docstring_of(resolver, found)):
            place = found.file.relative_to(library).as_posix() + (f":{found.line}" if found.line else "")
            return docstring, f"the docstring in Python {python}'s `{place}`"
    return next(filter(None, map(_compiled_docstring, names)), ""), f"the docstring built into Python {RUNNING}"


def _compiled_docstring(name: str) -> str:
    module, *path = name.split(".")
    for candidate in (os.name,) if module == "os" else (module, f"_{module}"):
        if _is_compiled(candidate):
            try:
                found = functools.reduce(getattr, path, importlib.import_module(candidate))
            except (AttributeError, ImportError):
                continue
            # A constant has only the docstring of its class.
            if callable(found) or inspect.ismodule(found) or inspect.isdatadescriptor(found):
                return inspect.getdoc(found) or ""
    return ""


def _is_compiled(module: str) -> bool:
    """Only such a module of our own interpreter is imported, so no Python file is ever run for a docstring."""
    if module not in sys.stdlib_module_names or module in _ACTS_ON_IMPORT:
        return False
    spec = importlib.util.find_spec(module)
    origin = (spec and spec.origin) or ""
    is_extension = origin.endswith(tuple(importlib.machinery.EXTENSION_SUFFIXES))
    return origin == "built-in" or (is_extension and origin.startswith(sys.base_exec_prefix))
