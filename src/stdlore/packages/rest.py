"""A stranger's reStructuredText as HTML, with no file read and no text multiplied."""

from docutils import core, nodes
from docutils.readers.standalone import Reader
from docutils.transforms import Transform
from docutils.transforms.references import Substitutions

from stdlore.text import shorten

_LONGEST_SUBSTITUTION = 80
_SETTINGS = {
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "_disable_config": True,  # A docutils.conf in the working folder could turn those two on again.
    "report_level": 5,
    "halt_level": 5,
    "traceback": True,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "syntax_highlight": "none",
    "embed_stylesheet": False,
    "initial_header_level": 1,
}


class _Reader(Reader):
    def get_transforms(self) -> list[type[Transform]]:
        # Nested substitutions grow exponentially, so `_substitute` does one level in their place.
        return [transform for transform in super().get_transforms() if transform is not Substitutions]


def rest_to_html(source: str) -> str:
    tree = core.publish_doctree(source, reader=_Reader(), settings_overrides=_SETTINGS)
    # The writer opens the file of an image that asks to be embedded, whatever the settings say.
    for image in list(tree.findall(nodes.image)):
        image.parent.replace(image, nodes.inline())
    _substitute(tree)
    for literal in tree.findall(nodes.literal):
        literal["classes"] = ["code"]
    for block in tree.findall(nodes.literal_block):
        block["classes"] = [f"highlight-{name}" for name in block["classes"][1:2]]
    page = core.publish_from_doctree(tree, writer="html5", settings_overrides=_SETTINGS).decode()
    return page.partition("</head>")[2]  # The head has a made-up title.


def _substitute(tree: nodes.document) -> None:
    definitions = tree.substitution_defs.items()
    texts = {name.lower(): shorten(node.astext(), _LONGEST_SUBSTITUTION) for name, node in definitions}
    for parent in {reference.parent for reference in tree.findall(nodes.substitution_reference)}:
        parent[:] = [
            nodes.Text(texts.get(child["refname"].lower(), child.astext()))
            if isinstance(child, nodes.substitution_reference)
            else child
            for child in parent.children
        ]
