"""Putting an ONNX model in the data folder. Only `stdlore embed` does this; a query never downloads."""

import functools
import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from stdlore import settings
from stdlore.errors import SourceError, StoreError, UsageError
from stdlore.model import Watch
from stdlore.scratch import scratch_folder
from stdlore.semantic.choice import LocalModel
from stdlore.semantic.encoders import TOKENIZER, WEIGHTS, OnnxEncoder

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
FILES = {WEIGHTS: "onnx/model_quantized.onnx", TOKENIZER: "tokenizer.json"}
DEFAULT = LocalModel("80f4ac48976a8863ccb0256d48a3bf60")

_MAX_DOWNLOAD_BYTES = 30_000_000
_USUAL_WEIGHTS = ("model_quantized.onnx", "onnx/model_quantized.onnx", "model.onnx", "onnx/model.onnx")
_BY_HAND = (
    f"Or get {' and '.join(FILES.values())} of {REPOSITORY} on another machine, and run `stdlore embed --model FOLDER`."
)


def is_whole(model: LocalModel) -> bool:
    try:
        return _identify(model.folder) == model
    except OSError:
        return False


def download_default(watch: Watch) -> LocalModel:
    return DEFAULT if is_whole(DEFAULT) else _install(lambda target: _download(target, watch))


def copy_from(folder: Path) -> LocalModel:
    """The copy lets a server find the model with no setting, wherever the folder goes later."""
    candidates = [*(folder / name for name in _USUAL_WEIGHTS), *sorted(folder.glob("*.onnx"))]
    weights = next((file for file in candidates if file.is_file()), None)
    if weights is None or not (folder / TOKENIZER).is_file():
        raise UsageError(f"{folder} holds no model.", f"Name a folder with {TOKENIZER} and an .onnx file.")

    def copy(target: Path) -> None:
        shutil.copyfile(weights, target / WEIGHTS)
        shutil.copyfile(folder / TOKENIZER, target / TOKENIZER)
        try:
            OnnxEncoder(target)
        except StoreError as error:
            raise UsageError(error.message, "Use a sentence-transformers model, exported as one ONNX file.") from error

    return _install(copy)


def _install(fill: Callable[[Path], None]) -> LocalModel:
    models = settings.data_dir() / "models"
    try:
        with scratch_folder(models) as scratch:
            fill(scratch)
            model = _identify(scratch)
            if not is_whole(model):
                model.folder.mkdir(exist_ok=True)
                for name in FILES:
                    (scratch / name).replace(model.folder / name)
    except OSError as error:
        raise StoreError(f"The model could not be put in {models}: {error.strerror}.") from error
    return model


def _download(target: Path, watch: Watch) -> None:
    from stdlore.net.client import Client

    hub = os.environ.get("HF_ENDPOINT", "").strip().rstrip("/") or "https://huggingface.co"
    try:
        with Client(trusted=hub) as client:
            for name, path in FILES.items():
                url = f"{hub}/{REPOSITORY}/resolve/{REVISION}/{path}"
                report = functools.partial(watch, f"Downloading {name}")
                client.download(url, target / name, max_bytes=_MAX_DOWNLOAD_BYTES, progress=report)
    except SourceError as error:
        raise SourceError(f"The model could not be downloaded. {error}", _BY_HAND) from error
    if _identify(target) != DEFAULT:
        raise SourceError("The downloaded model has the wrong checksum.", f"Check HF_ENDPOINT. {_BY_HAND}")


def _identify(folder: Path) -> LocalModel:
    digest = hashlib.sha256()
    for name in FILES:
        with (folder / name).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return LocalModel(digest.hexdigest()[:32])
