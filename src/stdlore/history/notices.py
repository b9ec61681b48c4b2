"""What the newest docset's What's New and deprecation pages say of a name. They are mined once for each build."""

import functools
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from stdlore.history.records import Evidence
from stdlore.store.derived import can_remember, derived, history_key, recall, remember
from stdlore.store.docset import Docset
from stdlore.stubs.records import Row

_Table = dict[str, list[Row]]
_FEW_WORDS = 12


class Notice(NamedTuple):
    kind: str
    """removed, deprecated, or pending (a removal to come)."""
    version: str
    """That of the What's New page; for a pending removal the planned one, if any."""
    is_subject: bool
    """False if the name is only mentioned, which proves nothing by itself."""
    text: str
    advice: str
    nearby_advice: str
    slug: str
    anchor: str


class Notices:
    def __init__(self, docset: Docset | None) -> None:
        self.docset = docset
        self.version = docset.version if docset else ""
        self._key = history_key([docset] if docset else [])
        self._all: _Table | None = recall(f"notices-{self.version}", self._key) if docset else {}
        self._by_word: dict[str, _Table] = {}

    def about(self, names: Iterable[str]) -> list[Notice]:
        """Those that have it as their subject come first."""
        found = [Notice(*row) for name in names for row in self._table(name.rpartition(".")[2]).get(name, ())]
        return sorted(found, key=lambda notice: not notice.is_subject)

    def names(self) -> list[str]:
        return list(self._table())

    def _table(self, word: str = "") -> _Table:
        """Mining everything takes over a second, which is wasted on a few names if it cannot be kept."""
        if self._all is not None or not self.docset:
            return self._all or {}
        from stdlore.history.mining import mine_notices

        if word and word not in self._by_word and len(self._by_word) < _FEW_WORDS and not can_remember():
            self._by_word[word] = mine_notices(self.docset, word)
        if word in self._by_word:
            return self._by_word[word]
        self._all = table = mine_notices(self.docset)
        remember(f"notices-{self.version}", self._key, table)
        return table

    @functools.cached_property
    def _patch_news(self) -> list[Row]:
        docset = self.docset
        return derived(f"patches-{self.version}", self._key, lambda: _mine_patch_news(docset)) if docset else []

    def evidence(self, notice: Notice) -> Evidence:
        page = notice.slug.removeprefix("whatsnew/")
        source = f"What's New in {page}" if page != notice.slug else f"{self.version} deprecations"
        return Evidence(source, self.version, notice.slug, notice.anchor)

    def backports(self, name: str, parameter: str) -> tuple[str, ...]:
        """The patch releases whose news gives this name, or its module, that parameter."""
        subject = re.compile(rf"`(?:{re.escape(name.partition('.')[0])}|{re.escape(name)}(?:\(\))?)`")
        news = ((release, text) for release, text in self._patch_news if f"*{parameter}*" in text)
        return tuple(release for release, text in news if subject.search(text) and re.search(r"\b(?:new|[Aa]dd)", text))

    def patches_naming(self, phrase: str) -> list[str]:
        """The patch releases whose news has this phrase."""
        return [release for release, text in self._patch_news if phrase in text]


def notices_of(docsets: Sequence[Docset]) -> Notices:
    return docsets[-1].memo(Notices) if docsets else Notices(None)


def _mine_patch_news(docset: Docset) -> list[Row]:
    from stdlore.history.mining import mine_patch_news

    return mine_patch_news(docset)
