"""Embeddings from an OpenAI-compatible API, such as Ollama's."""

import math
import os
import time
from collections.abc import Sequence

import numpy as np

from stdlore.errors import SourceError, UsageError
from stdlore.net import urls
from stdlore.net.client import Client
from stdlore.net.errors import UnreachableError
from stdlore.net.response import Response
from stdlore.net.session import Budget
from stdlore.semantic.choice import Endpoint
from stdlore.semantic.encoders import normalised
from stdlore.text import shorten

DEFAULT_BATCH = 64
QUERY = Budget(requests=1, seconds=4)
BULK_SECONDS = 300
REST_SECONDS = 20
"""How long queries leave an endpoint alone after it kept one waiting."""

_stalled: dict[Endpoint, float] = {}


def batch_size() -> int:
    setting = os.environ.get("STDLORE_EMBEDDINGS_BATCH", "").strip() or str(DEFAULT_BATCH)
    if not (setting.isdecimal() and len(setting) < 5 and 1 <= int(setting) <= 2048):
        raise UsageError("STDLORE_EMBEDDINGS_BATCH is not a number from 1 to 2048.")
    return int(setting)


class EndpointEncoder:
    def __init__(self, endpoint: Endpoint, patient: bool) -> None:
        if not endpoint.name:
            raise UsageError("STDLORE_EMBEDDINGS_URL is set without a model.", "Name one in STDLORE_EMBEDDINGS_MODEL.")
        self._endpoint, self._patient = endpoint, patient
        self._key = os.environ.get("STDLORE_EMBEDDINGS_KEY", "").strip()

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        response = self._post(texts) if self._patient else self._post_briefly(texts)
        if not response.ok:
            raise self._refusal(response)
        try:
            items = sorted(response.json()["data"], key=lambda item: item.get("index", 0))
            vectors = np.array([item["embedding"] for item in items], np.float64)
        except (AttributeError, KeyError, TypeError, ValueError, OverflowError):
            vectors = np.empty(0)
        if vectors.ndim != 2 or len(vectors) != len(texts):
            cure = "Check that STDLORE_EMBEDDINGS_URL names an OpenAI-compatible API; it usually ends in /v1."
            raise SourceError(f"{urls.shown(response.url)} did not give one vector for each text.", cure)
        return normalised(vectors)

    def _post(self, texts: Sequence[str], budget: Budget | None = None) -> Response:
        url, payload = self._endpoint.url, {"model": self._endpoint.name, "input": list(texts)}
        with Client(trusted=url, budget=budget) as client:
            return client.post_json(url, payload, key=self._key, timeout=BULK_SECONDS)

    def _post_briefly(self, texts: Sequence[str]) -> Response:
        started = time.monotonic()
        if started - _stalled.get(self._endpoint, -math.inf) < REST_SECONDS:
            raise UnreachableError("The embeddings endpoint is not answering.")
        try:
            return self._post(texts, QUERY)
        except UnreachableError as error:
            if time.monotonic() - started > QUERY.seconds / 2:
                _stalled[self._endpoint] = time.monotonic()
            raise UnreachableError(f"The embeddings endpoint gave no vector. {error.message}") from error

    def _refusal(self, response: Response) -> SourceError:
        answer = f"The embeddings endpoint {urls.shown(response.url)} answered {response.status}"
        if response.status in (401, 403):  # Such an answer may quote the key.
            return SourceError(f"{answer}.", "Check STDLORE_EMBEDDINGS_KEY.")
        said = " ".join((response.text.replace(self._key, "…") if self._key else response.text).split())
        cure = "Check STDLORE_EMBEDDINGS_URL and STDLORE_EMBEDDINGS_MODEL, or lower STDLORE_EMBEDDINGS_BATCH."
        return SourceError(f"{answer}: {shorten(said, 200)}" if said else f"{answer}.", cure)
