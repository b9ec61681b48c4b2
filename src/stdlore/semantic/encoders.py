"""Texts in, unit vectors out."""

import functools
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from stdlore.errors import SourceError, StoreError
from stdlore.semantic.choice import Endpoint, Model, missing_extra

WEIGHTS, TOKENIZER = "model.onnx", "tokenizer.json"
MAX_TOKENS = 128


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """One row for each text. Any number of threads may call this."""
        ...


@functools.lru_cache(maxsize=2)
def _loaded(folder: Path) -> "OnnxEncoder":
    return OnnxEncoder(folder)


def encoder_for(model: Model, *, patient: bool) -> Encoder:
    """`patient` is for bulk work. A query would rather do without vectors than wait."""
    if isinstance(model, Endpoint):
        from stdlore.semantic.endpoint import EndpointEncoder

        return EndpointEncoder(model, patient)
    return _loaded(model.folder)


class OnnxEncoder:
    """A sentence-transformers model, mean-pooled."""

    def __init__(self, folder: Path) -> None:
        onnxruntime, tokenizers = import_runtime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Texts run side by side instead, which scales better.
        options.log_severity_level = 4
        try:
            self._tokenizer = _tokenizer(tokenizers, folder / TOKENIZER)
            self._session = onnxruntime.InferenceSession(folder / WEIGHTS, options, ["CPUExecutionProvider"])
            self._inputs = [item.name for item in self._session.get_inputs()]
            self._vector("A first text shows whether the files fit together.")
        except Exception as error:  # Neither library's errors have a narrower base.
            cause = " ".join(str(error).replace(str(folder), "").split())[:200]
            raise StoreError(f"The embedding model cannot be loaded ({cause}).", "Run `stdlore embed`.") from error

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        # One at a time: a quantized model's vectors depend on the rest of their batch, and padding costs time.
        return normalised(np.stack([self._vector(text) for text in texts]))

    def _vector(self, text: str) -> np.ndarray:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: known[name] for name in self._inputs})[0][0]
        return output.mean(axis=0) if output.ndim == 2 else output


def import_runtime() -> tuple[Any, Any]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read on import.
    try:
        import onnxruntime
        import tokenizers
    except ImportError as error:
        raise missing_extra(error) from error
    onnxruntime.disable_telemetry_events()
    return onnxruntime, tokenizers


def normalised(vectors: np.ndarray) -> np.ndarray:
    with np.errstate(all="ignore"):
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    if not (np.isfinite(lengths).all() and lengths.all()):
        raise SourceError("The embedding model gave a vector that is zero or not finite.", "Try another model.")
    return (vectors / lengths).astype(np.float32)


def _tokenizer(tokenizers: Any, file: Path) -> Any:
    tokenizer = tokenizers.Tokenizer.from_file(file)
    tokenizer.padding = None
    tokenizer.truncation = tokenizers.Truncation(MAX_TOKENS)
    return tokenizer.compile()
