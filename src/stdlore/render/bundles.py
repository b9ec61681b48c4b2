"""The reports of `export` and `import`."""

from stdlore.render import markdown, paragraphs, table
from stdlore.results.bundles import Carried, Export, Import
from stdlore.text import code_span, shorten


@markdown.register
def _export(result: Export) -> str:
    written = f"Wrote {code_span(result.file)}, {result.bytes / 1e6:.1f} MB. `stdlore import FILE` reads it."
    return paragraphs(_docsets(result.docsets), written)


@markdown.register
def _import(result: Import) -> str:
    notes = (f"- {item.label}: {item.note}" for item in result.docsets if item.note)
    return paragraphs(_docsets(result.docsets), "\n".join(notes))


def _docsets(docsets: list[Carried]) -> str:
    rows = [
        (
            item.label,
            item.state,
            item.release,
            item.pages,
            shorten(" ".join((item.licence or "not stated").split()), 120),
        )
        for item in docsets
    ]
    return table(["docset", "state", "release", "pages", "licence"], rows)
