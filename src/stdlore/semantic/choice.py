"""Which model makes the vectors: the configured endpoint, else the one on this machine. Nothing heavy is imported."""

import hashlib
import os
from pathlib import Path
from typing import NamedTuple

from stdlore import settings
from stdlore.errors import UsageError

GET_EXTRA = "Install `stdlore[semantic]`."


class Endpoint(NamedTuple):
    """An OpenAI-compatible embeddings API."""

    url: str
    name: str

    @property
    def id(self) -> str:
        """Two servers may give one name to different models, so the address counts. A password in it does not."""
        return "api-" + hashlib.sha256(ascii((self.url.rpartition("@")[2], self.name)).encode()).hexdigest()[:16]


class LocalModel(NamedTuple):
    """An ONNX model in the data folder. Its id is a digest of its files."""

    id: str

    @property
    def folder(self) -> Path:
        return settings.data_dir() / "models" / self.id

    def make_current(self) -> None:
        _pointer().write_text(self.id, encoding="ascii")


Model = Endpoint | LocalModel


def configured_endpoint() -> Endpoint | None:
    url = os.environ.get("STDLORE_EMBEDDINGS_URL", "").strip()
    if not url:
        return None
    address, mark, query = url.partition("?")
    address = address.rstrip("/").removesuffix("/embeddings")
    address += "/v1" if address.count("/") == 2 else ""
    return Endpoint(f"{address}/embeddings{mark}{query}", os.environ.get("STDLORE_EMBEDDINGS_MODEL", "").strip())


def current_model() -> Model | None:
    return configured_endpoint() or _local_model()


def missing_extra(error: ImportError) -> UsageError:
    return UsageError(f"Semantic search needs {error.name or 'a package'}, which cannot be imported.", GET_EXTRA)


def _local_model() -> LocalModel | None:
    try:
        name = _pointer().read_bytes().strip()
    except OSError:
        return None
    return LocalModel(name.decode()) if name.isalnum() else None


def _pointer() -> Path:
    return settings.data_dir() / "models" / "current"
