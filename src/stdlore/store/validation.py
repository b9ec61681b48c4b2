"""The check that gates publishing, and that `validate-corpus` runs."""

from stdlore.errors import StoreError
from stdlore.model import PYTHON
from stdlore.store import matches
from stdlore.store.docset import Docset


def problems(docset: Docset) -> list[str]:
    """What is wrong with a docset, each as a sentence."""
    try:
        return _integrity(docset) or _content(docset)
    except StoreError as error:
        return [error.message]


def unresolved(docset: Docset) -> list[str]:
    """Inventory names on an indexed page that lead to no text."""
    slugs = set(docset.slugs())
    sql = "SELECT n.text, n.role FROM names n JOIN entries e ON e.id = n.entry WHERE e.end > e.start"
    resolved = set(docset.rows(sql))
    listed = (listing for listing in docset.listings() if listing.slug in slugs)
    wanted = {listing[:2] for listing in listed if listing.role not in {"index", "c:functionParam"}}
    return sorted(text for text, _ in wanted - resolved)


def _integrity(docset: Docset) -> list[str]:
    report = [line for (line,) in docset.rows("PRAGMA quick_check(3)") if line != "ok"]
    if report:
        return [f"SQLite finds the file damaged: {' '.join(report)}."]
    for table in ("sources", "chunks"):
        for (row,) in docset.rows(f"SELECT rowid FROM {table}"):
            docset.inflate(docset.rows(f"SELECT body FROM {table} WHERE rowid = ?", row)[0][0])
    matches.candidates(docset, [matches.passage_count(docset)])
    return []


def _content(docset: Docset) -> list[str]:
    if not docset.rows("SELECT 1 FROM chunks LIMIT 1"):
        return ["It has no page with any text."]
    # Other projects' inventories are often a little out of step with their pages, which is no reason to refuse them.
    missing = unresolved(docset) if docset.source == PYTHON else []
    return [f"{len(missing)} inventory names lead to no text, such as {', '.join(missing[:5])}."] if missing else []
