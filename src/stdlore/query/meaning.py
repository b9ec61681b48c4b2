"""Embeddings as one more signal, and the way back to BM25 when they cannot be had."""

from __future__ import annotations

from typing import TYPE_CHECKING

from stdlore import semantic
from stdlore.errors import StdloreError
from stdlore.store.docset import Docset

if TYPE_CHECKING:
    from stdlore.semantic.similarity import Similarities


class NoEmbeddingsError(StdloreError):
    """The vectors, the model or the endpoint cannot be used now."""


class Nearness:
    """Cosines in tenths of standard deviations above the docset's mean, which means much the same for any model."""

    def __init__(self, similarities: Similarities) -> None:
        self._text, self._phrasing, self.note = similarities
        embedded = self._text[self._text != 0]
        self._mean = float(embedded.mean()) if len(embedded) else 0.0
        self._unit = 10 * max(float(embedded.std()) if len(embedded) else 0.0, 0.01)

    def of(self, entry: int) -> tuple[float, float]:
        """That of the entry's text, and that of its nearest phrasing."""
        text, phrasing = float(self._text[entry]), float(self._phrasing[entry])
        return max(0, text - self._mean) / self._unit, max(0, phrasing - self._mean) / self._unit

    def closeness(self, entry: int) -> float:
        """How much of the way from the mean cosine to 1 it has come. An unrelated question stays low throughout."""
        return max(self.of(entry)) * self._unit / max(1 - self._mean, 0.01)

    def nearest(self, count: int) -> list[int]:
        found: list[int] = []
        for cosines in (self._text, self._phrasing):
            embedded = (cosines > self._mean).nonzero()[0]
            if len(embedded) > count:
                embedded = embedded[cosines[embedded].argpartition(-count)[-count:]]
            found += embedded[cosines[embedded] != 0].tolist()
        return found


def nearness_of(docset: Docset, query: str) -> Nearness:
    try:
        return Nearness(semantic.similarities(docset, query))
    except StdloreError as error:
        raise NoEmbeddingsError(str(error)) from error
