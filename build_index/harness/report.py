"""One line on stdout for each thing that the program that started this build needs to know."""

import os
from typing import Literal, NoReturn

from sphinx.errors import SphinxError

Kind = Literal["share", "step", "missing", "fault", "waiting"]


def report(kind: Kind, detail: object = "") -> None:
    try:
        os.write(1, f"stdlore:{kind} {' '.join(str(detail).split())}\n".encode("utf-8", "replace"))
    except OSError:
        os._exit(1)  # Nobody is left to want the result.


def fail(fault: str) -> NoReturn:
    report("fault", fault)
    raise SphinxError(fault)
