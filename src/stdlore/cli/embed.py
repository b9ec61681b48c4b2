"""`stdlore embed`."""

from pathlib import Path
from typing import Annotated

import typer

from stdlore.api import Library
from stdlore.cli.docsets import Name
from stdlore.cli.options import Json
from stdlore.cli.output import show
from stdlore.cli.stages import stages

Model = Annotated[
    Path | None, typer.Option("--model", help="A folder with an ONNX model and its tokenizer.json, to use from now on.")
]


def embed(name: Name = None, model: Model = None, as_json: Json = False) -> None:
    """Turn on semantic search: fetch a small model once, and embed the docsets. Can be stopped and resumed."""
    with stages() as watch:
        result = Library().embed(name, model, watch)
    show(result, as_json)
