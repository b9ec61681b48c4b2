"""What makes a build safe, strict and quick, whatever the markup."""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from . import builder, confine, faults, shards, shortcuts


def setup(app: Sphinx) -> ExtensionMetadata:
    for module in (builder, confine, faults, shards, shortcuts):
        module.register(app)
    return {}
