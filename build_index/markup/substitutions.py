"""The substitutions and link targets that every page may use."""

import functools
import re
from pathlib import Path
from typing import Any

from harness.confine import inside_checkout
from sphinx.application import Sphinx

_KNOWN = """
.. |python_version_literal| replace:: ``Python {version}``
.. |python_x_dot_y_literal| replace:: ``python{version}``
.. |python_x_dot_y_t_literal| replace:: ``python{version}t``
.. |python_x_dot_y_t_literal_config| replace:: ``python{version}t-config``
.. |x_dot_y_b2_literal| replace:: ``{version}.0b2``
.. |applications_python_version_literal| replace:: ``/Applications/Python {version}/``
.. |usr_local_bin_python_x_dot_y_literal| replace:: ``/usr/local/bin/python{version}``
.. |FORCE_COLOR| replace:: ``FORCE_COLOR``
.. _FORCE_COLOR: https://force-color.org/
.. |NO_COLOR| replace:: ``NO_COLOR``
.. _NO_COLOR: https://no-color.org/
.. _TRANSLATION_REPO: https://github.com/python
"""
_DEFINITION = re.compile(r"^\.\. (?:(\|\w+\|) replace:|_(\w+)): [^{}\\\n]+$", re.MULTILINE)


@functools.cache
def _definitions(doc: Path, version: str, release: str) -> dict[str, str]:
    """Those that we know, and any plain ones in the checkout's conf.py, which is only read as text."""
    conf = inside_checkout(doc, doc / "conf.py")
    text = _KNOWN + (conf.read_text(encoding="utf-8", errors="replace") if conf.is_file() else "")
    filled = text.replace("{version}", version).replace("{release}", release)
    return {match[1] or match[2]: match[0] for match in _DEFINITION.finditer(filled)}


def _define_what_is_used(app: Sphinx, *event: Any) -> None:
    # As `rst_epilog`, all of them would be parsed again for each of 500 pages.
    text: list[str] = event[-1]
    definitions = _definitions(app.srcdir, app.config.version, app.config.release)
    text[0] += "".join(f"\n\n{line}\n" for name, line in definitions.items() if name in text[0] and line not in text[0])


def register(app: Sphinx) -> None:
    app.connect("source-read", _define_what_is_used)
    app.connect("include-read", _define_what_is_used)
