"""Queries on version notes across entries."""

from stdlore.store.docset import Docset, Place

_NOTED = "FROM names n JOIN notes v ON v.entry = n.entry WHERE n.role GLOB 'py:*'"


def noted_members(docset: Docset, owner: str) -> list[tuple[str, str, str]]:
    """The name, version and removal version of each note on a Python name below `owner`."""
    sql = f"SELECT n.text, v.version, v.removal {_NOTED} AND n.text > ? AND n.text < ?"
    return docset.rows(sql, f"{owner}.", f"{owner}/")


def python_names(docset: Docset) -> list[str]:
    return [name for (name,) in docset.rows("SELECT text FROM names WHERE role GLOB 'py:*'")]


def fated_names(docset: Docset) -> list[str]:
    """The Python names that a note deprecates or dates to a patch release, or that lie in a section with a date."""
    sql = """SELECT text FROM names WHERE role GLOB 'py:*' AND entry IN (
        SELECT entry FROM notes
        WHERE kind GLOB '*deprecated' OR removal != '' OR (kind = 'added' AND version GLOB '*.*.*')
        UNION SELECT part.id FROM notes v CROSS JOIN entries e ON e.id = v.entry
        CROSS JOIN entries part ON part.id BETWEEN e.id AND e.last
        WHERE e.kind = 'section' AND v.kind = 'added' AND v.text = '' AND v.version GLOB '3.[1-9][0-9]*')"""
    return [name for (name,) in docset.rows(sql)]


def dated_sections(docset: Docset, place: Place) -> list[tuple[str, str]]:
    """The title and version of each section around an entry that is marked as added, the nearest first."""
    sql = """SELECT e.title, v.version FROM notes v JOIN entries e ON e.id = v.entry
        WHERE v.entry > ?1 AND v.entry < ?2 AND e.last >= ?2 AND e.kind = 'section' AND v.kind = 'added' AND v.text = ''
        ORDER BY e.id DESC"""
    return docset.rows(sql, place.page, place.id)


def section_notes(docset: Docset) -> dict[str, list[tuple[str, str, str]]]:
    """By page, the version, text and anchor of each change that is noted on a section and not on a name."""
    sql = """SELECT v.entry, v.version, v.text FROM notes v CROSS JOIN entries e ON e.id = v.entry
        WHERE v.kind = 'changed' AND instr(v.text, '`') AND e.kind = 'section'"""
    pages: dict[str, list[tuple[str, str, str]]] = {}
    for entry, version, text in docset.rows(sql):
        place = docset.place(entry)
        pages.setdefault(place.slug, []).append((version, text, place.anchor))
    return pages


def names_noting(docset: Docset, text: str) -> list[str]:
    """The Python names that have a note with this text in it."""
    return [name for (name,) in docset.rows(f"SELECT DISTINCT n.text {_NOTED} AND instr(v.text, ?)", text)]
