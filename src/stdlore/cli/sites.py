"""`add` and `refresh`."""

from collections.abc import Callable
from typing import Annotated

import typer

from stdlore.api import Library
from stdlore.cli.options import Json, Project
from stdlore.cli.output import progress, show
from stdlore.errors import UsageError
from stdlore.results.sites import Crawl
from stdlore.sources.plan import MAX_PAGES, Choices

_PATTERN = "a glob such as `guide/*`. May be repeated."


def add(
    target: Annotated[str, typer.Argument(help="An address, a folder or archive of HTML or Markdown, or a package.")],
    name: Annotated[str | None, typer.Option(help="The source's name. Default: from the target.")] = None,
    include: Annotated[list[str] | None, typer.Option(help=f"Take only pages that match {_PATTERN}")] = None,
    exclude: Annotated[list[str] | None, typer.Option(help=f"Leave out pages that match {_PATTERN}")] = None,
    max_depth: Annotated[int | None, typer.Option(help="Follow this many links from the start.")] = None,
    max_pages: Annotated[int, typer.Option(help="Keep this many pages, the nearest to the start.")] = MAX_PAGES,
    concurrency: Annotated[int, typer.Option(help="Requests at once. Pacing still applies.")] = 4,
    sitemap: Annotated[str, typer.Option(help="Take the pages of this sitemap, and follow no links.")] = "",
    no_sitemap: Annotated[bool, typer.Option("--no-sitemap", help="Look for no sitemap.")] = False,
    locale: Annotated[str, typer.Option(help="The language, such as fr. Default: the start page's.")] = "",
    render: Annotated[bool, typer.Option("--render", help="Run each page's JavaScript in Chromium.")] = False,
    firecrawl: Annotated[bool, typer.Option("--firecrawl", help="Fetch pages through Firecrawl.")] = False,
    page: Annotated[bool, typer.Option("--page", help="Only add this page to the source that it is under.")] = False,
    project: Project = None,
    as_json: Json = False,
) -> None:
    """Index a docs site, a folder, an archive, or a package's docs."""
    if render and firecrawl:
        raise UsageError("--render and --firecrawl are two ways to fetch.", "Give one of them.")
    choices = Choices(
        include=tuple(include or ()),
        exclude=tuple(exclude or ()),
        max_depth=max_depth,
        max_pages=max_pages,
        concurrency=concurrency,
        sitemap=sitemap,
        no_sitemap=no_sitemap,
        locale=locale,
        fetcher="render" if render else "firecrawl" if firecrawl else "plain",
    )
    show(_watched(lambda watch: Library().add(target, name, choices, page, project, watch)), as_json)


def refresh(
    name: Annotated[str, typer.Argument(help="A source (django), or one version of it (django@5.2).")],
    full: Annotated[bool, typer.Option("--full", help="Download every page again.")] = False,
    incremental: Annotated[bool, typer.Option("--incremental", help="Only add pages that are new.")] = False,
    as_json: Json = False,
) -> None:
    """Bring an added source up to date, or resume its crawl."""
    if full and incremental:
        raise UsageError("--full and --incremental contradict each other.", "Give one of them.")
    mode = "full" if full else "incremental" if incremental else "conditional"
    show(_watched(lambda watch: Library().refresh(name, mode, watch)), as_json)


def _watched(work: Callable[[Callable[[Crawl], None]], Crawl]) -> Crawl:
    with progress() as bars:
        task = bars.add_task("Opening", total=None)

        def watch(crawl: Crawl) -> None:
            if crawl.found:
                text = f"{crawl.source}: {crawl.indexed} pages" + ("" if crawl.pending else ", indexing")
                bars.update(task, description=text, total=crawl.found + 1, completed=crawl.found - crawl.pending)

        return work(watch)
