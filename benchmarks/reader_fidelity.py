"""How faithfully built sites are read: `python benchmarks/reader_fidelity.py FOLDER...`.

Each folder of HTML is indexed, and the docset is compared with what regular expressions find in the same files, so
the measurement shares no parsing with the readers. Pages that the survey calls generated or empty are left out.

- names: Python names in objects.inv that a lookup takes to their own anchor.
- signatures: of those with a signature in the HTML, the ones whose entry has exactly that text.
- anchors: all lines of objects.inv whose anchor the docset knows.
- code: `pre` blocks whose lines are in the page, in order and with their indentation, inside a fence.
- paragraphs: paragraphs of eight words or more, on few pages, whose letters and digits are all there in order.
- navigation: pages with a theme's stock phrase, or with a line of text that most pages share.
"""

import argparse
import html
import re
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from urllib.parse import quote, unquote

import sphobjinv

from stdlore import indexing
from stdlore.model import Listing, Page, Provenance, Snapshot
from stdlore.query.locate import find_page, locate
from stdlore.readers.survey import survey
from stdlore.slugs import slug_of, spellings
from stdlore.store.catalog import Catalog
from stdlore.store.docset import Docset

STOCK = re.compile(
    r"^[-#*> ]*\[?(?:Previous topic|Next topic|Quick search|This Page|Show Source|Edit this page"
    r"|On this page|Navigation|Skip to (?:main )?content|Jump to \w+|Back to top|previous|next|Prev|Next|Home"
    r"|Table of [Cc]ontents)\b\W*(?:\(.*)?$"
    r"|¶\]?$|\[source\]|\[edit\]|Created using|Built with \[?(?:Sphinx|MkDocs|Docusaurus)|^\| \[?Prev\b",
    re.MULTILINE,
)
FENCE = re.compile(r"^([> ]*(?:(?:-|\d+\.) +)*)(`{3,})[^`\n]*\n(.*?)\n[> ]*\2$", re.MULTILINE | re.DOTALL)
PARAGRAPH = re.compile(r"<p>(.*?)</?(?:p|div|li|ul|ol|h\d|table|details)\b", re.DOTALL)
NUMBERS = re.compile(
    r'<td class="linenos">.*?</td>|<span class="linenos">[^<]*</span>|<div class="prompt .*?</div>', re.DOTALL
)

Checks = dict[str, list[tuple[bool, str]]]
"""For each measure, whether each case passed, and what it was."""


def measure(folder: Path) -> Checks:
    pages = {page.slug: page for page in _pages(folder)}
    listings = [*_listings(folder, frozenset(pages))]
    snapshot = Snapshot(Provenance("site", "", "", "path"), frozenset(pages), pages.values(), listings)
    checks: Checks = defaultdict(list)
    with tempfile.TemporaryDirectory() as home, closing(indexing.publish(snapshot, Catalog(Path(home)))) as docset:
        texts = {place.slug: docset.text(place) for place in docset.pages()}
        for listing in listings:
            _check_listing(docset, listing, pages, checks)
    for slug, page in pages.items():
        _check_code(page, texts[slug], checks)
    _check_paragraphs(pages, texts, checks)
    _check_navigation(texts, checks)
    return checks


def _pages(folder: Path) -> Iterator[Page]:
    for file in sorted(folder.rglob("*.html")):
        path, body = quote(file.relative_to(folder).as_posix()), file.read_text(encoding="utf-8")
        if not path.startswith("_static/") and survey(body, "html", f"https://site.example/{path}").role == "content":
            yield Page(slug_of(path), "html", body)


def _listings(folder: Path, slugs: frozenset[str]) -> Iterator[Listing]:
    inventory = folder / "objects.inv"
    for item in sphobjinv.Inventory(inventory).objects if inventory.exists() else ():  # pyright: ignore
        path, _, anchor = item.uri_expanded.partition("#")
        slug = next((slug for slug in spellings(path) if slug in slugs), path)
        if slug in slugs or item.domain == "py":
            yield Listing(item.name, f"{item.domain}:{item.role}", slug, unquote(anchor))


def _check_listing(docset: Docset, listing: Listing, pages: dict[str, Page], checks: Checks) -> None:
    page = find_page(docset, listing.slug)
    place = page and docset.at(page.id, listing.anchor)
    checks["anchors"].append((bool(place), f"{listing.slug}#{listing.anchor}"))
    if not listing.role.startswith("py:"):
        return
    found = locate(docset, listing.text)
    resolved = bool(place and found and found.place.id == place.id)
    checks["names"].append((resolved, listing.text))
    body = pages[listing.slug].body if listing.slug in pages else ""
    at = body.find(f' id="{listing.anchor}"')
    if term := re.match(r"<dt\b[^>]*>(.*?)</dt>", body[body.rfind("<", 0, at) :][:50_000], re.DOTALL):
        written = " ".join(_text(term[1]).split()).replace("[source]", "").rstrip("¶#\uf0c1").replace("→", "->")
        checks["signatures"].append((bool(found and f"`{written}`" in docset.text(found.place)), written))


def _check_code(page: Page, text: str, checks: Checks) -> None:
    fenced = {_lines(code, len(margin)) for margin, _, code in FENCE.findall(text)}
    squeezed = re.sub(r"\s|,", "", text)
    for opening, block in re.findall(
        r"(doc-signature[^>]*>)?<pre\b[^>]*>(.*?)</pre>", NUMBERS.sub("", page.body), re.S
    ):
        if code := _lines(_text(re.sub(r"\n?(?:</span>)?<br ?/?>", "\n", block))):
            intact = re.sub(r"\s|,", "", code) in squeezed if opening else code in fenced
            checks["code"].append((intact, f"{page.slug}: {code[:70]!r}"))


def _check_paragraphs(pages: dict[str, Page], texts: dict[str, str], checks: Checks) -> None:
    written = {slug: {*map(_text, PARAGRAPH.findall(page.body))} for slug, page in pages.items()}
    uses = Counter(paragraph for paragraphs in written.values() for paragraph in paragraphs)
    for slug, paragraphs in written.items():
        targets = r"(?<=\])\([^()\s]*\)|\(https?://\S*?\)+|\(image: [^\n]*?\)|```\w+"
        kept = _letters(re.sub(targets, "", texts[slug]))
        for paragraph in sorted(paragraphs):
            if len(paragraph.split()) >= 8 and uses[paragraph] <= max(1, len(pages) // 10):
                whole = _letters(re.sub(targets, "", paragraph.removeprefix("New in version"))) in kept
                checks["paragraphs"].append((whole, f"{slug}: {' '.join(paragraph.split())[:200]}"))


def _check_navigation(texts: dict[str, str], checks: Checks) -> None:
    prose = {slug: re.sub(r"`[^`\n]*`", "", FENCE.sub("", text)) for slug, text in texts.items()}
    uses = Counter(line for text in prose.values() for line in set(text.splitlines()) if len(line.split()) > 2)
    shared = {line for line, count in uses.items() if count > max(4, len(texts) // 2) and _letters(line)}
    for slug, text in prose.items():
        found = [match[0] for match in STOCK.finditer(text)] + sorted(shared.intersection(text.splitlines()))
        checks["free of navigation"].append((not found, f"{slug}: {found[:2]}"))


def _text(markup: str) -> str:
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


def _lines(code: str, margin: int = 0) -> str:
    return "\n".join(line[margin:].rstrip() for line in code.split("\n")).strip("\n")


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure how faithfully built sites are read.")
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--show", type=int, default=3, help="failures to print for each measure")
    arguments = parser.parse_args()
    for folder in arguments.folders:
        started = time.process_time()
        checks = measure(folder)
        print(f"{folder} ({time.process_time() - started:.0f} s of CPU)")
        for name, cases in checks.items():
            failed = [case for passed, case in cases if not passed]
            print(f"  {name}: {len(cases) - len(failed)} of {len(cases)}")
            for case in failed[: arguments.show]:
                print(f"      {case}")


if __name__ == "__main__":
    main()
