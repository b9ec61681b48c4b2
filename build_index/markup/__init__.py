"""The directives and roles that CPython's docs use beyond Sphinx's own, for 3.10 to 3.15.

Each gives the classes and the wording of the official HTML, so that one reader serves both.
"""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from . import audit, c_api, changes, grammar, objects, peg, prose, substitutions


def setup(app: Sphinx) -> ExtensionMetadata:
    for module in (audit, c_api, changes, grammar, objects, peg, prose, substitutions):
        module.register(app)
    return {}
