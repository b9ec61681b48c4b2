"""The account of a crawl: its counts, its warnings, and what changed."""

from collections.abc import Mapping

from stdlore.errors import SourceError
from stdlore.model import Page, Snapshot
from stdlore.readers.survey import survey
from stdlore.results.sites import Changes, Crawl
from stdlore.sources.harvest import EXCLUDED, PAST_LIMIT, SHELL, Crop, Harvest
from stdlore.sources.plan import Plan
from stdlore.store.docset import Docset
from stdlore.text import printable, shorten

_EXAMPLES = 5
_RENDER = "Try --render, or --firecrawl."


def counted(crawl: Crawl, plan: Plan, harvest: Harvest, pending: int, indexed: int | None = None) -> Crawl:
    indexed = len(harvest.pages) if indexed is None else indexed
    counts = {"indexed": indexed, "skipped": harvest.skipped.total(), "failed": len(harvest.failures)}
    details = {
        "skipped_because": dict(harvest.skipped.most_common()) or None,
        "failures": [_quoted(failure) for failure in harvest.failures[:_EXAMPLES]] or None,
        "warnings": [_quoted(warning) for warning in _warnings(plan, harvest)[:_EXAMPLES]] or None,
    }
    return crawl.model_copy(update=counts | details | {"pending": pending, "found": sum(counts.values()) + pending})


def nothing_found(plan: Plan, harvest: Harvest) -> SourceError:
    head, skipped = f"No page was found at {plan.location}", harvest.skipped
    if skipped[SHELL]:
        cure = _RENDER if plan.on_web and plan.choices.fetcher == "plain" else "Add the site's sources, if it has any."
        return SourceError(f"{head}: it is an empty shell that JavaScript fills in.", cure)
    if harvest.failures:
        return SourceError(f"{head}: {len(harvest.failures)} failed. {_quoted(harvest.failures[0])}")
    if skipped[EXCLUDED]:
        cure = "Their patterns are globs, such as `guide/*`."
        return SourceError(f"{head}: --include and --exclude rule out all {skipped[EXCLUDED]}.", cure)
    reasons = ", ".join(f"{reason} ({count})" for reason, count in skipped.most_common())
    if reasons:
        return SourceError(f"{head}: all were skipped. Why: {reasons}.", _RENDER if plan.on_web else "")
    return SourceError(f"{head}: it holds no HTML or Markdown.", "For reST or other sources, build the HTML first.")


def changes(old: Docset, pages: Mapping[str, Crop]) -> Changes:
    """A page has changed when its own text has, whatever its footer or its navigation now say."""
    before = old.snapshot()
    changed = [page.slug for page in before.pages if page.slug in pages and _differs(page, pages[page.slug])]
    return listed_changes(
        [slug for slug in pages if slug not in before.slugs], changed, sorted(before.slugs - {*pages})
    )


def holds(old: Docset, snapshot: Snapshot, pages: Mapping[str, Crop]) -> bool:
    """Whether indexing the snapshot would only make the same docset again."""
    before = old.snapshot()
    if (before.provenance, before.slugs, before.listings) != (snapshot.provenance, snapshot.slugs, snapshot.listings):
        return False
    return all((page.body, page.url) == (pages[page.slug].load(), pages[page.slug].url) for page in before.pages)


def listed_changes(added: list[str], changed: list[str], gone: list[str]) -> Changes:
    kinds = {"added": added, "changed": changed, "gone": gone}
    examples = {kind: [_quoted(slug) for slug in slugs[:_EXAMPLES]] for kind, slugs in kinds.items() if slugs}
    return Changes(added=len(added), changed=len(changed), gone=len(gone), examples=examples or None)


def _differs(page: Page, crop: Crop) -> bool:
    if page.body == crop.load():
        return False
    return survey(page.body, "markdown" if page.media == "markdown" else "html", page.url).digest != crop.digest


def _warnings(plan: Plan, harvest: Harvest) -> list[str]:
    skipped, warnings = harvest.skipped, []
    if skipped[PAST_LIMIT]:
        limit = (
            f"It stopped at the limit of {plan.choices.max_pages:,} pages, with at least {skipped[PAST_LIMIT]:,} to go."
        )
        warnings.append(f"{limit} Raise --max-pages, or narrow it with --include.")
    if skipped[SHELL] and plan.choices.fetcher == "plain" and plan.on_web:
        warnings.append(f"Only JavaScript fills in {_pages(skipped[SHELL])}. {_RENDER}")
    if harvest.stale:
        warnings.append(f"The earlier text is kept for {_pages(harvest.stale)} that could not be fetched.")
    if harvest.failures and plan.on_web:
        warnings.append(f"{_pages(len(harvest.failures))} failed. `stdlore refresh {plan.name}` tries again.")
    if harvest.garbled:
        first = f"{_pages(len(harvest.garbled))}, such as {harvest.garbled[0]}"
        warnings.append(f"Some characters are not valid in the encoding of {first}. Save such files as UTF-8.")
    if folders := ", ".join(sorted(harvest.editions.left_out)[:12]):
        warnings.append(f"Left out as other languages or versions: {folders}. Add one by its own address to have it.")
    return warnings + harvest.warnings


def _pages(count: int) -> str:
    return "1 page" if count == 1 else f"{count:,} pages"


def _quoted(text: str) -> str:
    """Part of it comes from the site."""
    return shorten(" ".join(printable(text).split()), 300)
