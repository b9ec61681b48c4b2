"""Finds a module's files as an import would, without importing anything."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from stdlore.project.files import Files
from stdlore.project.search_path import Root, search_path

MAX_PARTS = 30
"""In a dotted name."""

_COMPILED = (".so", ".pyd")


class ModuleFiles(NamedTuple):
    name: str
    source: Path | None = None
    stub: Path | None = None
    binary: Path | None = None
    folders: tuple[Path, ...] = ()
    """Where its submodules are. A namespace package has these and no file."""

    @property
    def file(self) -> Path | None:
        return self.source or self.binary or self.stub


class Finder:
    """One look at an environment. `files` says whether that look still holds."""

    def __init__(self, site_folders: list[Path], files: Files) -> None:
        self.files = files
        self.roots: list[Root] = search_path(site_folders, self.files)
        self._found: dict[str, ModuleFiles | None] = {}
        self._binaries: dict[Path, dict[str, Path]] = {}

    def find(self, name: str) -> ModuleFiles | None:
        if name not in self._found:
            is_possible = name.count(".") < MAX_PARTS and all(map(str.isidentifier, name.split(".")))
            self._found[name] = self._search(name) if is_possible else None
        return self._found[name]

    def children(self, name: str) -> list[ModuleFiles]:
        """A package's submodules, or with an empty name the top-level modules."""
        return [module for stem in self.stems(name) if (module := self.find(f"{name}.{stem}".lstrip(".")))]

    def stems(self, name: str) -> list[str]:
        """What the children of a package may be called."""
        prefix = f"{name}." if name else ""
        entries = {entry for folder in self._folders(name) for entry in self.files.listing(folder)}
        entries |= {root.module.removeprefix(prefix) for root in self.roots if root.module.startswith(prefix)}
        return sorted({entry.partition(".")[0] for entry in entries} - {"", "__init__", "__pycache__", "node_modules"})

    def holds_code(self, module: ModuleFiles) -> bool:
        """Any folder passes for a namespace package, but most are data."""
        return module.file is not None or any(child.file for child in self.children(module.name))

    def _folders(self, package: str) -> tuple[Path, ...]:
        if not package:
            return tuple(root.path for root in self.roots if not root.module)
        found = self.find(package)
        return found.folders if found else ()

    def _search(self, name: str) -> ModuleFiles | None:
        package, _, stem = name.rpartition(".")
        folders = self._folders(package)
        places = [(folder, stem) for folder in folders]
        places += [(root.path.parent, root.path.name.partition(".")[0]) for root in self.roots if root.module == name]
        places += [(folder, f"{stem}-stubs") for folder in folders if not package]
        found = [module for folder, entry in places for module in self._at(name, folder, entry)]
        if found:
            return self._merged(found)
        return ModuleFiles(name) if any(root.module.startswith(f"{name}.") for root in self.roots) else None

    def _at(self, name: str, folder: Path, stem: str) -> Iterator[ModuleFiles]:
        if stem in self.files.listing(folder) and self.files.listing(folder / stem):
            yield self._named(name, folder / stem, "__init__")._replace(folders=(folder / stem,))
        if (module := self._named(name, folder, stem)).file:
            yield module

    def _named(self, name: str, folder: Path, stem: str) -> ModuleFiles:
        entries = self.files.listing(folder)
        source, stub = (folder / file if file in entries else None for file in (f"{stem}.py", f"{stem}.pyi"))
        if folder not in self._binaries:
            compiled = (entry for entry in entries if entry.endswith(_COMPILED))
            self._binaries[folder] = {entry.partition(".")[0]: folder / entry for entry in compiled}
        return ModuleFiles(name, source, stub, None if source else self._binaries[folder].get(stem))

    def _merged(self, found: list[ModuleFiles]) -> ModuleFiles:
        """The first real module hides the others, except for stubs and for the parts of a namespace."""
        real = next((module for module in found if module.source or module.binary), None)
        shared = real is None or self._extends_path(real)
        parts = [module for module in found if shared or module is real or _describes(module, real)]
        stub = next((module.stub for module in parts if module.stub), None)
        folders = tuple(folder for module in parts for folder in module.folders)
        return (real or found[0])._replace(stub=stub, folders=folders)

    def _extends_path(self, module: ModuleFiles) -> bool:
        """Whether it is a namespace package of the kind that pkgutil and pkg_resources make."""
        source = self.files.content(module.source) if module.source and module.folders else b""
        return b"extend_path(" in source or b"declare_namespace(" in source


def _describes(stubs: ModuleFiles, real: ModuleFiles | None) -> bool:
    """A `-stubs` package, or a folder of stubs that has the name of a compiled module."""
    place = stubs.file or stubs.folders[0]
    is_for_binary = bool(stubs.stub and real and real.binary)
    return not (stubs.source or stubs.binary) and (
        is_for_binary or any(part.endswith("-stubs") for part in place.parts)
    )
