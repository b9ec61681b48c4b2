"""Which installed distribution a module belongs to, and which modules a distribution has."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from stdlore.project.environment import find_environment
from stdlore.project.modules import Finder, ModuleFiles
from stdlore.project.search_path import Root
from stdlore.text import printable

_INFO = (".dist-info", ".egg-info")


class Distribution(NamedTuple):
    name: str
    version: str
    """Empty for a module that no installer recorded."""
    info: Path | None
    """Its .dist-info folder."""
    modules: tuple[str, ...]
    """Its outermost modules: `yaml`, or `google.protobuf` inside a namespace."""
    is_editable: bool

    def holds(self, name: str) -> bool:
        return any(f"{name}.".startswith(f"{module}.") for module in self.modules)


def installed_distribution(folder: Path | None, name: str) -> Distribution | None:
    """A distribution in the project's environment, by its own name or by an import name."""
    environment = find_environment(folder)
    return environment and named(environment.finder(), name)


def named(finder: Finder, name: str) -> Distribution | None:
    if info := next((info for info in _infos(finder) if _name_of(info) == normalised(name)), None):
        return _read(finder, info)
    spelt = (stem for stem in finder.stems("") if stem.lower() == name.lower())
    module = finder.find(name) or finder.find(next(spelt, ""))
    return owner(finder, module.name) if module and module.file else None


def names(finder: Finder) -> list[str]:
    return sorted(set(map(_name_of, _infos(finder))))


def owner(finder: Finder, module: str) -> Distribution:
    """The distribution that installed a module."""
    parts = module.split(".")
    lineage = [found for end in range(len(parts)) if (found := finder.find(".".join(parts[: end + 1])))]
    outermost = next((found for found in lineage if not _is_namespace(found)), lineage[-1])
    likely_first = sorted(_infos(finder), key=lambda info: _name_of(info) != normalised(outermost.name))
    claims = (_read(finder, info) for info in likely_first if _may_hold(finder, info, outermost))
    unrecorded = Distribution(normalised(outermost.name), "", None, (outermost.name,), is_editable=True)
    return next((claim for claim in claims if claim.holds(module)), unrecorded)


def normalised(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:64] or "package"


def _infos(finder: Finder) -> list[Path]:
    folders = (root.path for root in finder.roots if not root.module)
    return [
        folder / name for folder in folders for name in sorted(finder.files.listing(folder)) if name.endswith(_INFO)
    ]


def _name_of(info: Path) -> str:
    return normalised(info.stem.partition("-")[0])


def _is_namespace(module: ModuleFiles) -> bool:
    homes = [folder for folder in module.folders if not any(part.endswith("-stubs") for part in folder.parts)]
    return module.file is None or len(homes) > 1


def _may_hold(finder: Finder, info: Path, module: ModuleFiles) -> bool:
    """A quick test that spares parsing most records. It also tells a module from one that it shadows."""
    place, record = module.file or next(iter(module.folders), info), finder.files.text(info / "RECORD")
    if _added_roots(finder, info, record):
        return True
    if not place.is_relative_to(info.parent):
        return False
    return not record or place.relative_to(info.parent).as_posix() in record.replace("\\", "/")


def _added_roots(finder: Finder, info: Path, record: str) -> list[Root]:
    """The places that an editable install points to."""
    beside = (root for root in finder.roots if root.added_by and root.added_by.parent == info.parent)
    return [root for root in beside if root.added_by and f"\n{root.added_by.name}," in f"\n{record}"]


def _read(finder: Finder, info: Path) -> Distribution:
    text = finder.files.text
    record, metadata = text(info / "RECORD"), text(info / "METADATA") or text(info / "PKG-INFO") or text(info)
    version = re.search(r"(?mi)^Version:[ \t]*(\S{1,60})", metadata)
    added = _added_roots(finder, info, record)
    declared = [] if record and not added else text(info / "top_level.txt").split()
    modules = [*_pointed_to(finder, added, declared or [_name_of(info).replace("-", "_")])] if added else []
    modules = modules or _recorded(finder, record) or declared or [info.stem.partition("-")[0]]
    editable = bool(added) or not record
    return Distribution(_name_of(info), printable(version[1]) if version else "", info, tuple(modules), editable)


def _recorded(finder: Finder, record: str) -> list[str]:
    files = {line.strip('"').partition(",")[0].replace("\\", "/") for line in record.splitlines()}
    code = (file for file in files if file.rstrip('"').endswith((".py", ".pyi", ".so", ".pyd")))
    paths = {tuple(file.partition(".")[0].split("/")) for file in code}
    return sorted({module for parts in paths if (module := _outermost(finder, parts))})


def _outermost(finder: Finder, parts: tuple[str, ...]) -> str | None:
    for end in range(1, len(parts) + 1):
        module = finder.find(".".join(parts[:end]))
        if module is None or not _is_namespace(module):
            return module and module.name
    return None


def _pointed_to(finder: Finder, roots: list[Root], expected: list[str]) -> Iterator[str]:
    """A project folder on the path also holds its tests and scripts, so the expected names are preferred."""
    for root in roots:
        stems = sorted({entry.partition(".")[0] for entry in finder.files.listing(root.path)})
        chosen = [stem for stem in stems if stem in expected and root.path.name != "src"] or stems
        for name in [root.module] if root.module else chosen:
            yield from _inside(finder, finder.find(name), root.path.parent if root.module else root.path)


def _inside(finder: Finder, module: ModuleFiles | None, folder: Path) -> Iterator[str]:
    """The outermost real modules at or below `module` that lie in `folder`."""
    if module and not _is_namespace(module):
        yield from [module.name] if module.file and module.file.is_relative_to(folder) else []
    elif module and module.name.count(".") < 3:
        for child in finder.children(module.name):
            yield from _inside(finder, child, folder)
