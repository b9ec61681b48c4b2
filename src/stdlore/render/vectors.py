"""The closing report of `embed`."""

from stdlore.render import markdown, paragraphs, table
from stdlore.results.vectors import Embedding


@markdown.register
def _embedding(result: Embedding) -> str:
    rows = [(item.label, item.texts, item.new, f"{item.seconds:.1f} s") for item in result.docsets]
    return paragraphs(table(["docset", "texts", "new", "time"], rows), f"Search now uses vectors from {result.model}.")
