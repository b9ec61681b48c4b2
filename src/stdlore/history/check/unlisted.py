"""The stubs leave out names that exist but are not meant for use. The running interpreter's own source shows them."""

import re
import symtable
import sys
import sysconfig
import tokenize
from pathlib import Path

from stdlore.history.check.stdlib import Api
from stdlore.stubs import records, typeshed
from stdlore.versions import DEFAULT_VERSIONS

# Their stubs leave out much of what the real packages hold.
_SKETCHED = re.compile(r"_|distutils|lib2to3|encodings|idlelib|test\b|turtledemo|pydoc_data|ensurepip|.*\._")

_DYNAMIC = re.compile(r"sys\.modules\[__name__\]|globals\(\)[.\[]|^def __getattr__|^from _\w+ import \*", re.MULTILINE)
RUNNING = "{}.{}".format(*sys.version_info)


def may_exist(owner: Api, name: str) -> bool:
    is_retired = (
        not owner.symbol.exists(DEFAULT_VERSIONS[-1]) and owner.name.partition(".")[0] not in sys.stdlib_module_names
    )
    if is_retired or _SKETCHED.match(owner.name):
        return True
    if owner.kind == "module":
        return _is_global(owner.qualified, name)
    modules = {definition.module for cls in owner.symbol.mro() for definition in cls.definitions}
    binding = re.compile(rf"\bself\.{name}\b[^=\n(]*=(?!=)|^    (?:def {name}\(|{name} =)", re.MULTILINE)
    return any(binding.search(_source(module)) for module in modules - {"typing"})


def is_gone_here(module: Api, name: str) -> bool:
    """Whether the running interpreter's source of a module shows that it has no such private name."""
    if module.kind != "module" or name.startswith("__") or _SKETCHED.match(module.name):
        return False
    source = _source(module.qualified)
    is_plain = source and not _DYNAMIC.search(source)
    return bool(is_plain) and name not in source and not _source(f"{module.qualified}.{name}")


def may_accept(function: Api, keyword: str) -> bool:
    """Stubs call some parameters positional-only that are not, and leave out some `**kwargs` that take anything."""
    if keyword.startswith("_") or keyword in function.parameters or _SKETCHED.match(function.name):
        return True
    if any(kind == records.KEYWORD_ONLY for overload in function.overloads for _, kind, _ in overload.arguments):
        return False
    real = function.overloads[0]
    header = re.compile(rf"def {real.path.rpartition('.')[2]}\([^)]*(?:\*\*|\b{keyword}\b)")
    return bool(header.search(_source(real.module)))


def _is_global(module: str, name: str) -> bool:
    source = _source(module)
    symbols = symtable.symtable(source, module, "exec").get_symbols() if name in source else []
    if any(symbol.get_name() == name and (symbol.is_assigned() or symbol.is_imported()) for symbol in symbols):
        return True
    starred = re.findall(r"(?m)^from ([\w.]+) import \*", source)
    return any(typeshed().find(f"{other}.{name}") for other in starred) or bool(_source(f"{module}.{name}"))


def _source(module: str) -> str:
    """Empty for a module that is written in C, or that this interpreter lacks."""
    stem = Path(sysconfig.get_path("stdlib"), *module.split("."))
    for path in (stem / "__init__.py", stem.with_suffix(".py")):
        try:
            with tokenize.open(path) as file:
                return file.read()
        except OSError:
            continue
    return ""
