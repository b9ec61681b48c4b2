"""Telling other languages and other versions of the same docs from sections that only look like them.

A name alone never decides: /is/ is Icelandic only if its pages say so, or repeat the paths of the rest.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from stdlore.slugs import slug_of
from stdlore.versions import version_key

OTHER_LANGUAGE, OTHER_VERSION = "another language", "another version"

# Best first. The numbered versions rank between the two.
_RELEASED, _UNRELEASED = ("stable", "current", "latest"), ("main", "master", "next", "dev", "devel", "nightly")
_NUMBER = re.compile(r"(?:v|version-)?(\d{1,4}(?:\.(?:\d{1,4}|x)){0,3})")
_LANGUAGE = re.compile(r"([a-z]{2})(?:[-_](?:[a-z]{2}|hans|hant|latn|419))?")
_ONLY_LANGUAGES = re.compile(r"ar|bn|da|de|en|es|fa|fi|fr|hu|ja|ko|nl|pt|ro|ru|sk|sv|th|tr|uk|vi|zh")
_ALSO_WORDS = re.compile(r"az|be|bg|ca|cs|el|et|eu|gl|he|hi|hr|id|is|it|ka|lt|lv|ml|ms|nb|no|pl|sl|sq|sr|ta|ur")
_SUFFIX = re.compile(r"(.+)([./])([a-z]{2}(?:[-_][a-zA-Z]{2,4})?)")
_CONTAINERS = frozenset({"docs", "doc", "documentation", "manual", "html", "site", "versions", "versioned_docs"})


def language_of(name: str) -> str:
    """The language that a folder's name could stand for, such as `pt` for `pt-BR`, or an empty string."""
    match = _LANGUAGE.fullmatch(name.lower())
    return match[1] if match and (_ONLY_LANGUAGES.fullmatch(match[1]) or _ALSO_WORDS.fullmatch(match[1])) else ""


def version_number(name: str) -> str:
    return match[1] if (match := _NUMBER.fullmatch(name)) else ""


def is_version(name: str) -> bool:
    return name in _RELEASED or name in _UNRELEASED or bool(version_number(name))


def is_container(name: str) -> bool:
    """Whether a folder's name says nothing of its subject."""
    return name.lower() in _CONTAINERS or is_version(name) or bool(language_of(name))


def tag(language: str) -> str:
    return language.strip().lower().replace("_", "-")


def primary(language: str) -> str:
    return tag(language).partition("-")[0]


@dataclass
class _Tree:
    """A folder whose name could be that of a language or a version."""

    parent: str
    name: str
    pages: set[str] = field(default_factory=set)
    said: str | None = None
    """The language that its pages declare, once one has been read."""

    @property
    def prefix(self) -> str:
        return f"{self.parent}{self.name}/"


class Editions:
    """Judges paths, relative to the root, by all that are known. A folder that is judged foreign stays so."""

    def __init__(self, language: str, include: Iterable[str] = (), wiki: bool = False) -> None:
        self.left_out: dict[str, str] = {}
        """The reason, by folder."""
        self._language = tag(language) or "en"
        self._asked = {part for pattern in include for part in pattern.split("/")}
        self._wiki = wiki
        self._known: set[str] = set()
        self._trees: dict[str, dict[str, _Tree]] = {}
        self._has_plain_pages = False
        self._reviewed = 0

    def see(self, path: str) -> None:
        page = _page(path)
        self._known.add(page)
        trees = list(self._trees_of(page))
        for tree in trees:
            tree.pages.add(page.removeprefix(tree.prefix))
        self._has_plain_pages |= page != "index" and not any(language_of(tree.name) for tree in trees)

    def declare(self, path: str, language: str) -> None:
        """Take note of the language that a page, or a link to it, states."""
        for tree in self._trees_of(_page(path)):
            code = language_of(tree.name)
            if code and (tree.said is None or primary(language) == code != primary(tree.said)):
                tree.said = language
                self._judge_language(tree)

    def review(self, final: bool = False) -> bool:
        """Judge every folder again, but only once a tenth more paths are known, so that the time stays linear."""
        if not final and len(self._known) <= 1.1 * self._reviewed:
            return False
        self._reviewed = len(self._known)
        for siblings in self._trees.values():
            self._judge_versions([tree for tree in siblings.values() if is_version(tree.name)])
            for tree in (tree for tree in siblings.values() if language_of(tree.name)):
                self._judge_language(tree)
        return True

    def foreign(self, path: str) -> str:
        """Why a page is left out, or an empty string."""
        page = _page(path)
        prefixes = (f"{parent}{name}/" for parent, name in _folders(page))
        reason = next(filter(None, map(self.left_out.get, prefixes)), "")
        return reason or (OTHER_LANGUAGE if self._is_translation(page) else "")

    def _trees_of(self, page: str) -> Iterator[_Tree]:
        for parent, name in () if self._wiki else _folders(page):
            # releases/1.2/ is a subject, and not an edition.
            versioned = is_version(name) and all(map(is_container, parent.split("/")[:-1]))
            if (versioned or language_of(name)) and name not in self._asked:
                yield self._trees.setdefault(parent, {}).setdefault(name, _Tree(parent, name))

    def _judge_language(self, tree: _Tree) -> None:
        if tree.prefix not in self.left_out and self._is_other_language(tree):
            self.left_out[tree.prefix] = OTHER_LANGUAGE

    def _is_other_language(self, tree: _Tree) -> bool:
        code, siblings = language_of(tree.name), self._trees[tree.parent].values()
        best = min((other for other in siblings if _may_be_language(other)), key=self._language_rank, default=tree)
        better = [] if best is tree else [best.prefix]
        if code == primary(self._language):
            return bool(better) and tag(best.name) == self._language
        if primary(tree.said or "") == code:
            return bool(better) or self._has_plain_pages
        return _may_be_language(tree) and self._repeats(tree, [tree.parent, *better])

    def _language_rank(self, tree: _Tree) -> tuple[bool, ...]:
        code = language_of(tree.name)
        return tag(tree.name) != self._language, code != primary(self._language), code != "en"

    def _judge_versions(self, siblings: list[_Tree]) -> None:
        if not any(tree.name in _RELEASED for tree in siblings):  # Chapters and years are numbered too.
            siblings = [tree for tree in siblings if not tree.name.isdecimal()]
        ranked = sorted(siblings, key=_version_rank, reverse=True)
        for tree in ranked:
            if self._repeats(tree, [tree.parent] if tree is ranked[0] else [tree.parent, ranked[0].prefix]):
                self.left_out[tree.prefix] = OTHER_VERSION

    def _repeats(self, tree: _Tree, prefixes: list[str]) -> bool:
        """Whether half of a folder's pages have a namesake in one of the others."""
        pages = tree.pages - {"index"}
        counts = (sum(prefix + page in self._known for page in pages) for prefix in prefixes)
        return any(count and 2 * count >= len(pages) for count in counts)

    def _is_translation(self, page: str) -> bool:
        """guide.fr beside guide, or on a wiki, Guide/fr."""
        match = _SUFFIX.fullmatch(page)
        if not match or (match[2] == "/" and not self._wiki) or language_of(match[3]) in ("", primary(self._language)):
            return False
        stem = match[1] + match[2]
        certain = any(stem + code in self._known for code in _ONLY_LANGUAGES.pattern.split("|")) or len(match[3]) > 2
        return certain and (match[1] in self._known or stem + self._language in self._known)


def _page(path: str) -> str:
    slug = slug_of(path)
    return f"{slug}/index" if path.endswith("/") and "/" not in slug and is_container(slug) else slug


def _folders(page: str) -> Iterator[tuple[str, str]]:
    """The first few folders of a path, each with its parent."""
    parent = ""
    for name in page.split("/")[:-1][:3]:
        yield parent, name
        parent += f"{name}/"


def _may_be_language(tree: _Tree) -> bool:
    """Many sites give every page one `lang`, so that alone clears only a name that is also a word."""
    code = language_of(tree.name)
    stated = tree.said is not None and primary(tree.said) in ("", code)
    return bool(code) and (stated or bool(_ONLY_LANGUAGES.fullmatch(code)))


def _version_rank(tree: _Tree) -> tuple[int, tuple[int, ...]]:
    if tree.name in _RELEASED:
        return len(_RELEASED) - _RELEASED.index(tree.name), ()
    return (-1, ()) if tree.name in _UNRELEASED else (0, version_key(tree.name))
