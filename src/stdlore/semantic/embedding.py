"""`stdlore embed`: give a vector to each text that has none."""

import itertools
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from stdlore.errors import StoreError, UsageError
from stdlore.model import Watch
from stdlore.results.vectors import Embedded, Embedding
from stdlore.semantic import models
from stdlore.semantic.choice import Endpoint, LocalModel, Model, configured_endpoint, current_model
from stdlore.semantic.encoders import encoder_for, import_runtime
from stdlore.semantic.table import load_table, quantised
from stdlore.semantic.texts import texts_of
from stdlore.sources.capacity import cores
from stdlore.store.docset import Docset
from stdlore.store.vectors import VectorStore, key_of

LOCAL_BATCH = 128
"""Each batch is saved as it ends, so a run that is stopped loses a second or two."""


def embed_docsets(docsets: Sequence[Docset], folder: Path | None, watch: Watch) -> Embedding:
    model = _choose(folder, watch)
    store = VectorStore(model.id)
    done = []
    for docset in docsets:
        done.append(_embed(docset, model, store, watch))
        if isinstance(model, LocalModel):
            _make_current(model)
    return Embedding(model=_name(model), docsets=done)


def _choose(folder: Path | None, watch: Watch) -> Model:
    if endpoint := configured_endpoint():
        if folder:
            raise UsageError("Both --model and STDLORE_EMBEDDINGS_URL name a model.", "Leave one of them out.")
        return endpoint
    import_runtime()
    if folder:
        return models.copy_from(folder.expanduser())
    current = current_model()
    if not isinstance(current, LocalModel) or current == models.DEFAULT:
        return models.download_default(watch)
    if not models.is_whole(current):
        cure = f"Give it again with --model FOLDER, or delete {current.folder.parent} to use the default model."
        raise StoreError("The copy of your model is missing or damaged.", cure)
    return current


def _embed(docset: Docset, model: Model, store: VectorStore, watch: Watch) -> Embedded:
    started = time.monotonic()
    texts = {key_of(item.text): item.text for kind in texts_of(docset) for item in kind}
    known = store.keys()
    new = [text for key, text in texts.items() if key not in known]
    _encode_all(new, model, store, lambda done: watch(f"Embedding {docset.label}", done, len(new)))
    store.renew_stamp(docset)
    load_table(docset, store)  # So that the first search need not.
    return Embedded(label=docset.label, texts=len(texts), new=len(new), seconds=round(time.monotonic() - started, 1))


def _encode_all(texts: list[str], model: Model, store: VectorStore, report: Callable[[int], None]) -> None:
    encoder = encoder_for(model, patient=True)
    size, workers = _capacity(model)
    batches = [texts[start : start + size] for start in range(0, len(texts), size)]

    def encode(batch: list[str]) -> int:
        vectors = quantised(encoder.encode(batch))
        store.add(zip(map(key_of, batch), (vector.tobytes() for vector in vectors), strict=True))
        return len(batch)

    with ThreadPoolExecutor(workers) as pool:
        for done in itertools.accumulate(pool.map(encode, batches)):
            report(done)


def _capacity(model: Model) -> tuple[int, int]:
    """Texts in a batch, and batches at once."""
    if isinstance(model, LocalModel):
        return LOCAL_BATCH, cores()
    from stdlore.semantic.endpoint import batch_size

    return batch_size(), 1


def _make_current(model: LocalModel) -> None:
    try:
        if current_model() != model:
            model.make_current()
    except OSError as error:
        raise StoreError(f"{model.folder.parent} cannot be written to: {error.strerror}.") from error


def _name(model: Model) -> str:
    if isinstance(model, Endpoint):
        return model.name
    return models.REPOSITORY if model == models.DEFAULT else f"local model {model.id[:8]}"
