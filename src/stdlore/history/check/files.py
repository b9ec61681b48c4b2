"""Find the Python files under some paths, and read them as Python does."""

import functools
import os
from collections.abc import Iterable, Iterator
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from stdlore.errors import UsageError
from stdlore.history.check.parsing import MAX_SIZE, TOO_LARGE, UnreadableError

_SUFFIXES = {".py", ".pyw"}
_NOT_SOURCE = {".git", ".hg", ".svn", "__pycache__", "node_modules", "site-packages"}
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


class SourceFile(NamedTuple):
    path: Path
    local_modules: frozenset[str]
    """The project's own top-level modules, which hide any of the standard library by the same name."""


class _Rules(NamedTuple):
    folder: Path
    patterns: GitIgnoreSpec


def find_files(paths: Iterable[str | Path]) -> list[SourceFile]:
    """A file that is named is always taken. Folders are searched as git would, leaving out virtual environments."""
    found: dict[str, Path] = {}
    for path in map(Path, paths):
        if not os.path.lexists(path):
            raise UsageError(f"{str(path)[:200]!r} does not exist.", "Name Python files, or folders that hold some.")
        real = Path(os.path.realpath(path))
        for file in _walk(path, real, _inherited_rules(real)) if os.path.isdir(path) else [path]:  # noqa: PTH112
            found.setdefault(os.path.realpath(file), file)
    visible = functools.cache(_visible_modules)
    return [SourceFile(path, visible(Path(real).parent)) for real, path in found.items()]


def read_source(path: Path) -> str:
    try:
        if path.is_fifo() or path.is_char_device():
            raise UnreadableError("it is not a regular file")
        with path.open("rb") as file:
            content = file.read(MAX_SIZE + 1)
        if len(content) > MAX_SIZE:
            raise UnreadableError(TOO_LARGE)
        return decode_source(content)
    except OSError as error:
        raise UnreadableError(error.strerror or "it cannot be read") from None
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise UnreadableError(f"Python cannot decode it ({error}); save it as UTF-8") from None


def _walk(shown: Path, folder: Path, rules: list[_Rules]) -> Iterator[Path]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield shown  # Reading it fails in turn, and so it is reported.
        return
    rules = rules + _own_rules(folder)
    for entry in entries:
        path = folder / entry.name
        if not entry.is_dir(follow_symlinks=False):
            if path.suffix in _SUFFIXES and not _is_ignored(path, "", rules):
                yield shown / entry.name
        elif not _is_foreign(path) and not _is_ignored(path, "/", rules):
            yield from _walk(shown / entry.name, path, rules)


def _is_foreign(folder: Path) -> bool:
    return folder.name in _NOT_SOURCE or any(os.path.lexists(folder / mark) for mark in _ENVIRONMENT_MARKS)


def _is_ignored(path: Path, ending: str, rules: list[_Rules]) -> bool:
    """The nearest .gitignore that has an opinion decides."""
    for folder, patterns in reversed(rules):
        verdict = patterns.check_file(path.relative_to(folder).as_posix() + ending).include
        if verdict is not None:
            return verdict
    return False


def _inherited_rules(folder: Path) -> list[_Rules]:
    """Those of the repository above. A folder that they ignore was still asked for, so it starts afresh."""
    lineage = [folder, *folder.parents]
    depth = next((depth for depth, parent in enumerate(lineage) if os.path.lexists(parent / ".git")), 0)
    rules = [rule for parent in reversed(lineage[1 : depth + 1]) for rule in _own_rules(parent)]
    return [] if _is_ignored(folder, "/", rules) else rules


def _own_rules(folder: Path) -> list[_Rules]:
    try:
        lines = (folder / ".gitignore").read_text(encoding="utf-8-sig", errors="replace").splitlines()
    except OSError:
        return []
    return [_Rules(folder, GitIgnoreSpec.from_lines(filter(_is_pattern, lines), backend="simple"))]


def _is_pattern(line: str) -> bool:
    """Git skips a malformed line, where pathspec would refuse the whole file."""
    try:
        GitIgnoreSpec.from_lines([line], backend="simple")
    except ValueError:
        return False
    return True


def _visible_modules(folder: Path) -> frozenset[str]:
    """What lies beside a script or its top package, and at the root of its project."""
    lineage = [folder, *folder.parents]
    home = next((parent for parent in lineage if not os.path.lexists(parent / "__init__.py")), folder)
    marks = ("pyproject.toml", "setup.py", ".git")
    root = next((parent for parent in lineage if any(os.path.lexists(parent / mark) for mark in marks)), home)
    return frozenset(name for place in {home, root, root / "src"} for name in _modules_in(place))


def _modules_in(folder: Path) -> list[str]:
    try:
        paths = list(folder.iterdir())
    except OSError:
        return []
    return [path.stem for path in paths if path.suffix == ".py" or os.path.lexists(path / "__init__.py")]
