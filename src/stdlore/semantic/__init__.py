"""Semantic search, an extra. NumPy and the model are loaded only when a call needs them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from stdlore.errors import UsageError
from stdlore.semantic.choice import current_model, missing_extra
from stdlore.store.docset import Docset
from stdlore.store.vectors import VectorStore

if TYPE_CHECKING:
    from stdlore.results.vectors import Embedding
    from stdlore.semantic.similarity import Similarities


def state(docset: Docset) -> str:
    """Empty when the docset has no vectors of the current model. Otherwise it changes whenever they do."""
    model = current_model()
    stamp = model and VectorStore(model.id).stamp(docset)
    return f"{model.id}-{stamp}" if model and stamp else ""


def similarities(docset: Docset, query: str) -> Similarities:
    """Each entry's nearness to a query. A `StdloreError` says why that cannot be had now."""
    model, fingerprint = current_model(), state(docset)
    if not (model and fingerprint):
        raise UsageError(f"{docset.label} has no vectors.", "Install `stdlore[semantic]` and run `stdlore embed`.")
    try:
        from stdlore.semantic.similarity import compare
    except ImportError as error:
        raise missing_extra(error) from error
    return compare(docset, query, model, fingerprint)


def embed(
    docsets: Sequence[Docset],
    model: Path | None = None,
    watch: Callable[[str, int, int | None], None] = lambda *_: None,
) -> Embedding:
    """Embed what has no vector yet. `model` is a folder with an ONNX model, to use from now on."""
    try:
        from stdlore.semantic.embedding import embed_docsets
    except ImportError as error:
        raise missing_extra(error) from error
    return embed_docsets(docsets, model, watch)
