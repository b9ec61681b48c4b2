"""Compiled stubs, made module by module on first need and kept in the cache folder."""

import marshal
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from stdlore.store.derived import MARSHAL_FORMAT, derived, installed_stubs
from stdlore.stubs import worlds
from stdlore.stubs.records import Row, Scope
from stdlore.stubs.worlds import Worlds
from stdlore.versions import version_key

_NOT_AT_RUNTIME = {"_typeshed", "typing_extensions"}
_T = TypeVar("_T")


class _Packed(Mapping[str, list[Row]]):
    """A module's scope in which a name stays bytes until it is asked for. Unpacked, it takes several times the room."""

    def __init__(self, packed: dict[str, bytes]) -> None:
        self._packed = packed
        self._rows: dict[str, list[Row]] = {}

    def __getitem__(self, name: str) -> list[Row]:
        return self._rows.get(name) or self._rows.setdefault(name, marshal.loads(self._packed[name]))

    def __iter__(self) -> Iterator[str]:
        return iter(self._packed)

    def __len__(self) -> int:
        return len(self._packed)


class Shelf:
    """The stubs in one typeshed folder. `release` must change whenever they do."""

    def __init__(self, folder: Path, release: str) -> None:
        self.folder = folder
        self.release = release
        self._scopes: dict[str, Scope] = {}
        self.covered, self._modules = self._cached("-index", self._survey)

    def module_names(self) -> list[str]:
        return list(filter(self.is_real, self._modules))

    def submodules(self, package: str) -> list[str]:
        """The last names of its direct children."""
        prefix = f"{package}."
        children = (module.removeprefix(prefix) for module in self._modules if module.startswith(prefix))
        return [child for child in children if "." not in child]

    def is_real(self, module: str) -> bool:
        return module in self._modules and module.partition(".")[0] not in _NOT_AT_RUNTIME

    def lifetime(self, module: str) -> Worlds:
        return self._modules.get(module, 0)

    def scope(self, module: str) -> Scope:
        if module not in self._modules:
            return {}
        if module not in self._scopes:
            self._scopes.setdefault(module, _Packed(self._cached(module, lambda: self._compile(module))))
        return self._scopes[module]

    def _compile(self, module: str) -> dict[str, bytes]:
        from stdlore.stubs.compiler import compile_stub

        path = self.folder.joinpath(*module.split("."))
        is_package = path.is_dir()
        path = path / "__init__.pyi" if is_package else path.with_suffix(".pyi")
        scope = compile_stub(path.read_text(encoding="utf-8"), module, is_package=is_package)
        return {name: marshal.dumps(rows, MARSHAL_FORMAT) for name, rows in scope.items()}

    def _survey(self) -> tuple[Worlds, dict[str, Worlds]]:
        """The versions that the stubs describe, and each module's lifetime within them."""
        covered = _covered((self.folder / "builtins.pyi").read_text(encoding="utf-8"))
        listed = _lifetimes((self.folder / "VERSIONS").read_text(encoding="utf-8"))
        modules = {}
        for path in sorted(self.folder.rglob("*.pyi")):
            parts = [part for part in path.relative_to(self.folder).with_suffix("").parts if part != "__init__"]
            lineage = (".".join(parts[:length]) for length in range(len(parts), 0, -1))
            modules[".".join(parts)] = covered & next((listed[name] for name in lineage if name in listed), 0)
        return covered, modules

    def _cached(self, name: str, make: Callable[[], _T]) -> _T:
        return derived(f"stubs-{self.release}/{name}", self.release, make)


def installed_shelf() -> Shelf:
    return Shelf(*installed_stubs())


def _covered(builtins: str) -> Worlds:
    """Typeshed deletes the guards of a version that it drops, so the guards left show what it still describes."""
    guards = sorted({int(minor) for minor in re.findall(r"sys\.version_info [<>]=? \(3, (\d+)\)", builtins)})
    return _span(f"3.{guards[0] - 1}", f"3.{guards[-1]}")


def _lifetimes(listing: str) -> dict[str, Worlds]:
    lines = re.findall(r"^([\w.]+): (3\.\d+)-(3\.\d+)?", listing, re.MULTILINE)
    return {module: _span(first, last) if last else worlds.since(first) for module, first, last in lines}


def _span(first: str, last: str) -> Worlds:
    return worlds.since(first) & ~worlds.since(f"3.{version_key(last)[1] + 1}")
