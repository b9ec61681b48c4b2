"""A package's long description as Markdown, within a budget."""

from markdown_it import MarkdownIt

from stdlore import readers
from stdlore.errors import SourceError
from stdlore.model import Page
from stdlore.packages.metadata import Metadata
from stdlore.text import fenced, printable

MAX_SOURCE_CHARS = 100_000

_DOCUTILS_SETTINGS = {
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


def readme_markdown(metadata: Metadata, budget: int) -> tuple[str, bool]:
    """The README in at most `budget` bytes, counting two more for each line, and whether that is all of it."""
    source = printable(metadata.description[:MAX_SOURCE_CHARS])
    try:
        markdown = _convert(source, metadata.description_type)
    except (RecursionError, SourceError):
        markdown = fenced(source)
    kept = _cut(markdown.strip(), budget)
    return kept, kept == markdown.strip() and len(metadata.description) <= MAX_SOURCE_CHARS


def _convert(source: str, media_type: str) -> str:
    if media_type == "text/plain":
        return fenced(source.strip())
    # Core metadata says that a description of no stated type is reST.
    html = _markdown_parser().render(source) if media_type == "text/markdown" else _rest_to_html(source)
    return readers.read(Page("readme", "html", html)).markdown


def _markdown_parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable(["table", "strikethrough"])


def _rest_to_html(source: str) -> str:
    from docutils import core, nodes

    tree = core.publish_doctree(source, settings_overrides=_DOCUTILS_SETTINGS)
    # The writer opens the file of an image that asks to be embedded, whatever the settings say.
    for image in list(tree.findall(nodes.image)):
        image.parent.replace(image, nodes.inline())
    for literal in tree.findall(nodes.literal):
        literal["classes"] = ["code"]
    for block in tree.findall(nodes.literal_block):
        block["classes"] = [f"highlight-{name}" for name in block["classes"][1:2]]
    return core.publish_from_doctree(tree, writer="html5", settings_overrides=_DOCUTILS_SETTINGS).decode()


def _cut(markdown: str, budget: int) -> str:
    """Keep whole blocks, or the start of one where those fill less than half of the budget."""
    if _size(markdown) <= budget:
        return markdown
    start = markdown.replace("\n", "\0\0\n").encode()[: budget - 20].decode(errors="ignore").replace("\0", "")
    blocks = [token for token in _markdown_parser().parse(start) if token.level == 0 and token.map]
    while len(blocks) > 1 and blocks[-2].type == "heading_open":
        blocks.pop()
    last = blocks[-1]
    whole = "\n".join(start.split("\n")[: last.map[0] if last.map else 0]).rstrip()
    if _size(whole) >= budget / 2:
        return whole
    return f"{start.rstrip()}\n{last.markup}" if last.type == "fence" else start.rstrip() + "…"


def _size(markdown: str) -> int:
    return len(markdown.encode()) + 2 * markdown.count("\n")
