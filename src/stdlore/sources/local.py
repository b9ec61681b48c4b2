"""A folder, an archive or one file of HTML or Markdown."""

import os
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote

from stdlore.errors import SourceError
from stdlore.model import Listing, Provenance
from stdlore.readers.survey import survey
from stdlore.sources import pages
from stdlore.sources.editions import OTHER_LANGUAGE, Editions, tag
from stdlore.sources.harvest import EXCLUDED, PAST_LIMIT, TOO_DEEP, Crop, Harvest
from stdlore.sources.inventory import read_inventory
from stdlore.sources.plan import UNVERSIONED, Plan
from stdlore.sources.unpack import MAX_FILES, unpack

_INVENTORY = "objects.inv"
_NOT_DOCS = frozenset({"node_modules", "__pycache__", "__MACOSX", "site-packages"})


class LocalDocs:
    """Each page is read once and kept compressed, so that a file that changes meanwhile does no harm."""

    def __init__(self, plan: Plan, scratch: Path) -> None:
        self._choices = choices = plan.choices
        self.harvest = Harvest(Editions(choices.locale, choices.include))
        self.pending = 0
        self._root, self._paths = self._find(Path(plan.location), scratch)
        self.listings: list[Listing] = []
        project, version = self._read_inventory()
        self.provenance: Provenance = plan.provenance(version or UNVERSIONED, project=project)

    def gather(self, tick: Callable[[], None]) -> None:
        paths = sorted((path for path in self._paths if pages.media_of(path)), key=_nearest_first)
        for path in paths:
            self.harvest.editions.see(quote(path, errors="replace"))
        self.harvest.review()
        localised = any(map(self._in_locale, paths))
        for done, path in enumerate(paths, 1):
            self.pending = len(paths) - done
            if reason := self._unwanted(path, localised):
                self.harvest.skip(reason)
            else:
                self._read(path)
            tick()
        self.harvest.review(final=True)

    def _find(self, location: Path, scratch: Path) -> tuple[Path, list[str]]:
        if not location.exists():
            raise SourceError(f"{location} does not exist.")
        if location.is_dir():
            return location, list(self._walk(location))
        if pages.media_of(location.name):
            return location.parent, [location.name]
        if not location.is_file():
            raise SourceError(f"{location} is not a folder, an archive or a page.")
        unpack(location, scratch, lambda name: bool(pages.media_of(name)) or name.endswith(_INVENTORY))
        paths = list(self._walk(scratch))
        top = os.path.commonprefix(paths).rpartition("/")[0]  # noqa: RUF071
        return scratch / top, [path.removeprefix(f"{top}/") for path in paths]

    def _walk(self, root: Path) -> Iterator[str]:
        """Links to folders are not followed."""
        count = 0
        for folder, folders, files in os.walk(root, onerror=self._note_unreadable):
            inside = Path(folder).relative_to(root)
            folders[:] = [name for name in folders if _may_hold_docs(Path(folder, name))]
            wanted = [name for name in files if (pages.media_of(name) or name == _INVENTORY) and name[0] != "."]
            yield from ((inside / name).as_posix() for name in wanted)
            if (count := count + len(files) + len(folders)) > 10 * MAX_FILES:
                raise SourceError(f"{root} holds over {10 * MAX_FILES:,} files.", "Name the folder of the docs.")

    def _note_unreadable(self, error: OSError) -> None:
        self.harvest.failures.append(f"{error.filename}: {error.strerror}.")

    def _read_inventory(self) -> tuple[str, str]:
        found = sorted((path for path in self._paths if path.rpartition("/")[2] == _INVENTORY), key=_nearest_first)
        headers = []
        for path in found:
            try:
                data = self._bytes(path)
                folder = path.removesuffix(_INVENTORY)
                self.listings += [line._replace(slug=folder + line.slug) for line in read_inventory(data)]
                headers.append(pages.inventory_header(data))
            except SourceError as error:
                self.harvest.warnings.append(f"{path} was not used: {error.message}")
        # Among several, only the one at the top speaks for the whole.
        return headers[0] if headers and (len(found) == 1 or found[0] == _INVENTORY) else ("", "")

    def _in_locale(self, path: str) -> bool:
        return bool(self._choices.locale) and tag(self._choices.locale) in map(tag, path.split("/")[:-1][:3])

    def _unwanted(self, path: str, localised: bool) -> str:
        choices, quoted = self._choices, quote(path, errors="replace")
        if choices.excludes(quoted):
            return EXCLUDED
        if choices.max_depth is not None and path.count("/") > choices.max_depth:
            return TOO_DEEP
        if localised and not self._in_locale(path):
            return OTHER_LANGUAGE
        full = len(self.harvest.pages) >= choices.max_pages
        return self.harvest.editions.foreign(quoted) or (PAST_LIMIT if full else "")

    def _read(self, path: str) -> None:
        media, quoted = pages.media_of(path) or "html", quote(path, errors="replace")
        try:
            text = pages.check_text(pages.decode(self._bytes(path), media))
            found = survey(text, media, f"file:///{quoted}")
        except SourceError as error:
            self.harvest.failures.append(f"{path}: {error}")
            return
        packed = zlib.compress(text.encode(), 1)
        crop = Crop(quoted, "", media, lambda: zlib.decompress(packed).decode(), found.digest, found.title, "")
        if not self.harvest.offer(crop, found) and "\ufffd" in text:
            self.harvest.garbled.append(path)

    def _bytes(self, path: str) -> bytes:
        try:
            file = Path(os.path.realpath(self._root / path))
            if not file.is_relative_to(self._root.resolve()):
                raise SourceError("It is a link to a file outside the folder.")
            if not file.is_file():
                raise SourceError("It is not a regular file.")
            if file.stat().st_size > pages.MAX_PAGE_BYTES:
                raise SourceError(f"It is larger than {pages.MAX_PAGE_BYTES >> 20} MB.")
            return file.read_bytes()
        except OSError as error:
            raise SourceError(f"{error.strerror}.") from None


def _may_hold_docs(folder: Path) -> bool:
    name = folder.name
    generated = name[0] == "." or name in _NOT_DOCS or pages.SPHINX_FILES.match(f"{name}/")
    return not generated and not os.path.exists(folder / "pyvenv.cfg")  # noqa: PTH110


def _nearest_first(path: str) -> tuple[int, bool, str]:
    return path.count("/"), not path.rpartition("/")[2].lower().startswith(("index.", "readme.")), path
