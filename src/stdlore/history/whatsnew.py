"""`whatsnew_for_version`: a What's New page as sections, by kind and by module."""

import functools
import json
import re
from collections.abc import Iterator, Sequence
from typing import get_args

from stdlore.errors import NotFoundError, StoreError, UsageError
from stdlore.history import prose
from stdlore.history.items import sections_of
from stdlore.query.pagination import part_end
from stdlore.results.history import NewsKind, NewsSection, WhatsNew
from stdlore.store.docset import Docset, Place
from stdlore.text import printable, shorten
from stdlore.versions import LATEST, minor_version

MAX_SECTIONS = 50
_REPLY_BYTES = 8800
_PART_CHARS = 7000
# The first that matches a heading is its kind.
_KINDS: dict[NewsKind, str] = {
    "deprecation": r"deprecat|pending removal",
    "removal": r"^remov|removals$",
    "performance": r"^optimi[sz]ations|^faster|performance|\bjit\b|inlining",
    "new_module": r"^new modules",
    "syntax": r"synta[xc]|literals|f-strings|pattern matching|parenthes|\bexcept\b|operator|statement|expression",
    "new_feature": r"^new features|improved modules|other language changes|^pep \d",
}
_BY_TOP_HEADING = ("deprecation", "removal", "performance", "new_module")

_Section = tuple[NewsKind, Place, list[str], str]


def whatsnew_for_version(
    docsets: Sequence[Docset],
    version: str,
    kind: str | None = None,
    module: str | None = None,
    start_index: int = 0,
    max_sections: int = 20,
) -> WhatsNew:
    if kind and kind not in get_args(NewsKind):
        raise UsageError(f"{kind[:40]!r} is not a kind of news.", f"The kinds are {', '.join(get_args(NewsKind))}.")
    docset, page = _page(docsets, version)
    module = shorten(printable(module or ""), 100).strip("` ")
    sections = list(_sections(docset, page, kind, module))
    start = max(start_index, 0)
    shown = _fitting(sections[start : start + min(max(max_sections, 1), MAX_SECTIONS)])
    rest = sections[start + len(shown) :]
    return WhatsNew(
        version=page.slug.rpartition("/")[2],
        slug=page.slug,
        docs_version=docset.version,
        sections=shown,
        total_sections=len(sections),
        next_start_index=start + len(shown) if rest else None,
        note=_preview(rest) if shown else _nothing(len(sections), kind, module),
    )


def _page(docsets: Sequence[Docset], version: str) -> tuple[Docset, Place]:
    """From the newest docset, which has the latest corrections and removal plans."""
    if not docsets:
        raise StoreError("No Python docset is built.", "Run `stdlore build-index`.")
    minor = minor_version(version)
    minor = docsets[-1].version if minor == LATEST else minor
    for docset in reversed(docsets):
        if page := docset.page(f"whatsnew/{minor}"):
            return docset, page
    raise NotFoundError(
        f"No docset has What's New in {minor}; the newest is {docsets[-1].label}.",
        f"If that version exists, run `stdlore build-index --versions {minor}`.",
    )


def _sections(docset: Docset, page: Place, wanted: str | None, module: str) -> Iterator[NewsSection]:
    for kind, place, path, text in _classified(docset, page):
        if wanted and wanted != kind:
            continue
        body = prose.without_credits(text.partition("\n")[2]).strip()
        if module and not any(_names(title, module) for title in path):
            body = "\n".join(block for block in _blocks(body) if _speaks_of(block, module, place.title)).strip()
        parts = list(_parts(body))
        for number, part in enumerate(parts, 1):
            title = " > ".join(path) + (f" (part {number} of {len(parts)})" if parts[1:] else "")
            yield NewsSection(title=title, anchor=place.anchor, kind=kind, body=part)


def _classified(docset: Docset, page: Place) -> list[_Section]:
    """The last page is kept, since it is read a kind or a part at a time."""
    kept = docset.memo(_last_page)
    sections: list[_Section] | None = kept.get(page.id)
    if sections is None:
        sections = [(_kind(path), place, path, text) for place, path, text in sections_of(docset, page)]
        kept.clear()
        kept[page.id] = sections
    return sections


def _last_page(_: Docset) -> dict[int, list[_Section]]:
    return {}


def _kind(headings: list[str]) -> NewsKind:
    """The top heading decides, except among new features, whose own headings may say more."""
    top = headings[0].lower()
    if "c api" in top:
        return "other"
    kinds: list[NewsKind] = [kind for heading in headings if (kind := _kind_of(heading.lower()))]
    if kinds and (_kind_of(top) in _BY_TOP_HEADING or "improved modules" in top):
        return kinds[0]
    if "syntax" in kinds and not any("error" in heading.lower() for heading in headings):
        return "syntax"
    kinds = [kind for kind in kinds if kind != "syntax"]
    return kinds[-1] if kinds else "other"


@functools.lru_cache(maxsize=2048)
def _kind_of(heading: str) -> NewsKind | None:
    return next((kind for kind, words in _KINDS.items() if re.search(words, heading)), None)


def _names(title: str, module: str) -> bool:
    """Whether a heading is a list of modules with this one, or a part of it, among them."""
    names = re.split(r",? and |, ", title)
    return any(f"{name}.".startswith(f"{module}.") for name in names)


def _speaks_of(block: str, name: str, heading: str) -> bool:
    """Under the heading `pathlib`, `pathlib.Path` may be written `Path`."""
    spellings = "|".join(map(re.escape, {name, name.removeprefix(f"{heading}.")}))
    return bool(re.search(rf"`@?(?:{spellings})[`.(]", block))


def _blocks(body: str) -> list[str]:
    """Each top-level bullet or paragraph, with all that is indented under it."""
    blocks: list[str] = []
    in_code = False
    for line in body.splitlines():
        if not blocks or not (in_code or line[:1] in {"", " "} or line.startswith(("```", "|"))):
            blocks.append(line)
        else:
            blocks[-1] += f"\n{line}"
        in_code ^= line.startswith("```")
    return blocks


def _parts(body: str) -> Iterator[str]:
    start = 0
    while start < len(body):
        end = part_end(body, start, _PART_CHARS)
        yield body[start:end].strip("\n")
        start = end


def _fitting(sections: list[NewsSection]) -> list[NewsSection]:
    """As many whole sections as the reply holds, and at least one."""
    size = 0
    for count, section in enumerate(sections):
        size += len(json.dumps(section.to_dict()))
        if count and size > _REPLY_BYTES:
            return sections[:count]
    return sections


def _preview(rest: list[NewsSection]) -> str | None:
    titles = dict.fromkeys(section.title.rpartition(" > ")[2] for section in rest)
    return shorten(f"Still to come: {'; '.join(titles)}.", 500) if rest else None


def _nothing(total: int, kind: str | None, module: str) -> str:
    if total:
        return f"There are only {total} sections; start_index counts from 0."
    about = f" about {module}" if module else ""
    return f"The page has no {f'{kind} ' if kind else ''}section{about}."
