"""Read which names What's New and the deprecation pages remove or deprecate."""

import functools
import re
from collections.abc import Iterator

from stdlore.history import prose
from stdlore.history.items import Item, items_of, sections_of
from stdlore.store.docset import Docset, Place
from stdlore.stubs import Symbol, typeshed
from stdlore.stubs.records import Row
from stdlore.text import shorten
from stdlore.versions import version_key

_FIRST_MINOR = 3
_LABEL = re.compile(r"`([\w.]+)(?:\(\))?`(?: \w+)?:(?: |$)")
_FILLER = (
    r"(?:§|'s|,|/|[Tt]he|[Tt]his|and|or|of|in|from|its|[Uu]ndocumented|obsolete|rarely|used|unused|untested|broken|old"
    r"|deprecated|internal|private|type converter|standard library"
    r"|(?:[Cc]lass|[Ff]unction|[Mm]ethod|[Mm]odule|attribute"
    r"|constant|exception|decorator|package|flag|namespace|alias)(?:e?s)?|property|properties)"
)
_VERDICT = r"(?:(?:is|are|has|have|was|were|been|now|all|also|soft|marked|scheduled for|will be) )+(?:deprecated|remov)"
# A sentence that is about nothing but the names in it.
_PLAIN_STATEMENT = re.compile(
    rf"(?:(?:Remove|Deprecate)d? )?((?:{_FILLER}(?: |\b|(?<=[§,])))+?) ?"
    rf"(?:[.:;(]|$|{_VERDICT}|which|due to|used for|deprecated (?:in|since)|previously|use )"
)


def mine_notices(docset: Docset, word: str = "") -> dict[str, list[Row]]:
    """Rows of `Notice`, by the full name that each mentions. With a word, only of the items that have it."""
    notices: dict[str, list[Row]] = {}
    for section, text, kind, version in _sections(docset):
        for item in (item for item in (items_of(text) if word in text else ()) if word in item.text):
            for name, is_subject in _mentions(item, section.title, version if kind == "removed" else "").items():
                if not is_subject and kind != "removed":
                    continue
                row = kind, version, is_subject, _statement(item), *_advice(item, name), section.slug, section.anchor
                notices.setdefault(name, []).append(row)
    return notices


def mine_patch_news(docset: Docset) -> list[Row]:
    """The release and the text of each item under "Notable changes in 3.11.4" and its like."""
    return [
        (release[0], prose.plain(item.text))
        for page in _news_pages(docset)
        for section in docset.descendants(page)
        if section.parent == page.id and (release := re.search(r"3\.\d+\.\d+", section.title))
        for item in items_of(docset.text(section))
    ]


def _news_pages(docset: Docset) -> list[Place]:
    minors = range(_FIRST_MINOR, version_key(docset.version)[1] + 1)
    return [page for minor in minors if (page := docset.page(f"whatsnew/3.{minor}"))]


def _sections(docset: Docset) -> Iterator[tuple[Place, str, str, str]]:
    """Each section with its text, what it announces, and the version. Only the newest plans of removal are current."""
    pages = [*_news_pages(docset), *filter(None, [docset.page("deprecations/index")])]
    for page in pages:
        for section, headings, text in sections_of(docset, page):
            kind, version = _topic([heading.lower() for heading in headings], page.slug.removeprefix("whatsnew/"))
            if kind and (kind != "pending" or page is pages[-1]):
                yield section, text, kind, version


def _topic(headings: list[str], version: str) -> tuple[str, str]:
    if any("c api" in heading for heading in headings):
        return "", ""
    if pending := [heading for heading in headings if "pending removal" in heading]:
        return "pending", prose.planned_removal(pending[-1])
    return "removed" if "remov" in headings[0] else "deprecated" if "deprecat" in headings[0] else "", version


def _mentions(item: Item, title: str, removed_in: str) -> dict[str, bool]:
    """The full names in an item, and whether it plainly says of each that it is removed or deprecated."""
    scopes = _scopes(" ".join(level.text for level in item.lineage()), title)
    subjects = _subjects(item)
    mentions: dict[str, bool] = {}
    for written in prose.names_in(item.cells[0] if _is_pairing(item) else item.text):
        names = _resolve(written, scopes)
        if removed_in and written in subjects and all(_outlives(name, removed_in) for name in names):
            opening = prose.sentences(item.text)[0]
            names = _lost_names(written, _scopes(opening, "") or scopes, opening)
        for name in names:
            mentions[name] = mentions.get(name, False) or (written in subjects and _may_be_subject(name, item))
    return mentions


def _outlives(name: str, version: str) -> bool:
    symbol = typeshed().find(name)
    return symbol is not None and symbol.exists(max(version, typeshed().versions[0], key=version_key))


def _may_be_subject(name: str, item: Item) -> bool:
    """A module's name alone only labels what follows."""
    return not typeshed().module(name) or bool(re.search(r"\b(?:[Mm]odules?|package)\b", item.text))


def _subjects(item: Item) -> list[str]:
    if prose.advice(item.lead.rstrip(":")) and item.parent and item.lead != item.parent.paragraphs[0]:
        return []
    opening = item.cells[0] if _is_pairing(item) else next(iter(prose.sentences(item.text)), "")
    if (label := _LABEL.match(opening)) and (rest := opening[label.end() :]):
        if re.match(r"use |[Tt]his module is (?:now )?deprecated", rest):
            return [label[1]]
        opening = rest
    spans = re.findall(r"`[^`]+`", opening)
    statement = _PLAIN_STATEMENT.match(re.sub(r"`[^`]+`", "§", opening))
    if not statement or _goes_on(statement, item):
        return []
    head = re.split(r"\b(?:of|in|from)\b", statement[1])[0]
    marks = re.findall(r"§(?:'s| (?=§|functions §|methods §))?", head)
    return prose.names_in(" ".join(span for span, mark in zip(spans, marks, strict=False) if mark == "§"))


def _goes_on(statement: re.Match[str], item: Item) -> bool:
    """Whether the names are only a heading for what the rest says of their parts."""
    rest = statement.string[statement.end() :].strip()
    is_heading = bool(item.children) and statement.string == "§:"
    return is_heading or (statement[0].endswith(":") and bool(re.match(r"\w+ing ", rest)))


def _is_pairing(item: Item) -> bool:
    """Whether it is a row of a table that pairs old names with new ones, and not of a list set in columns."""
    return len(item.cells) in {2, 3}


def _scopes(text: str, title: str) -> list[str]:
    """The modules and classes that short names in the text may belong to."""
    written = list(dict.fromkeys(prose.names_in(text)))
    modules = [name for name in (*re.findall(r"[\w.]+", title), *written) if typeshed().module(name)]
    modules += [
        parent for name in written if name not in modules and typeshed().module(parent := name.rpartition(".")[0])
    ]
    for short in re.findall(r"`(\w+)` module", "" if modules else text):
        modules += [name for name in typeshed().module_names() if name.endswith(f".{short}")]
    named = (full for name in written for full in (name, *(f"{module}.{name}" for module in modules)))
    classes = [name for name in named if "." in name and (found := typeshed().find(name)) and found.kind == "class"]
    return list(dict.fromkeys([*modules, *classes]))


def _resolve(written: str, scopes: list[str]) -> list[str]:
    stubs = typeshed()
    if stubs.module(written) or ("." in written and stubs.find(written)):
        return [written]
    if direct := [name for scope in scopes if stubs.find(name := f"{scope}.{written}")]:
        return direct
    if "." in written or not written.islower():
        return []
    return [f"{name}.{written}" for scope in scopes for name, cls in _classes(scope).items() if cls.member(written)]


@functools.cache
def _classes(scope: str) -> dict[str, Symbol]:
    module = typeshed().module(scope)
    named = (name for name in module.member_names() if not name.isupper() and name[0] != "_") if module else ()
    members = {f"{scope}.{name}": module and module.member(name) for name in named}
    return {name: member for name, member in members.items() if member and member.kind == "class"}


def _lost_names(written: str, scopes: list[str], text: str) -> list[str]:
    """What a removed name that typeshed has forgotten was called in full."""
    stubs, parent = typeshed(), written.rpartition(".")[0]
    if parent:
        owners = [parent] if stubs.find(parent) else _resolve(parent, scopes)
        return [owner + written.removeprefix(parent) for owner in owners]
    if re.search(rf"`{written}`(?:(?:,|,? and) `\w+`)* (?:module|package)", text):
        return [written]
    of_class = bool(re.search(r"\b(?:[Mm]ethod|attribute)s?\b", text))
    return [
        f"{scope}.{written}"
        for scope in scopes
        if of_class != bool(stubs.module(scope)) and not scope.endswith(f".{written}")
    ]


def _heirs(item: Item) -> str:
    """A list of removed names may be followed by "Use these instead:" and a second list."""
    siblings = item.parent.children if item.parent else []
    heirs = [sibling for sibling in siblings if sibling.lead != item.lead and sibling.lead.endswith("instead:")]
    return f"{heirs[0].lead} {', '.join(heir.text for heir in heirs)}." if heirs else ""


def _statement(item: Item) -> str:
    """The opening sentence of the nearest item that is more than a list of names."""
    if _is_pairing(item) and re.fullmatch(r"\d\.\d+", item.cells[-1]):
        return f"An alias, deprecated in {item.cells[-1]}."
    worded = (level.text for level in item.lineage() if not level.cells and len(level.text.split()) > 4)
    return shorten(next(iter(prose.sentences(next(worded, ""))), ""), prose.ADVICE_CHARS)


def _advice(item: Item, name: str) -> tuple[str, str]:
    """What the item says to use instead, and what the items around it say."""
    if _is_pairing(item):
        cell = item.cells[1]
        return f"Use {cell}." if cell.startswith("`") else "" if cell.startswith("*") else f"{cell}.", ""
    short = name.rpartition(".")[2]
    naming = [part for part in prose.sentences(item.text) if re.search(rf"[`.]{re.escape(short)}[(`]", part)]
    own = prose.advice("\n".join(naming)) or prose.advice(item.text) or _heirs(item)
    below = (child.text for child in item.children if not child.text.startswith("`"))
    around = (prose.advice(text) for text in (*below, item.parent.text if item.parent else ""))
    return own, next(filter(None, around), "")
