"""The tools. Each is the `Library` method of the same name."""

from typing import Literal, NamedTuple

from mcp.types import Tool, ToolAnnotations

from stdlore.server.arguments import Parameter, input_schema

Effect = Literal["reads", "reads the web", "adds", "replaces", "removes"]

_ANNOTATIONS: dict[Effect, ToolAnnotations] = {
    "reads": ToolAnnotations(read_only_hint=True, open_world_hint=False),
    "reads the web": ToolAnnotations(read_only_hint=True, open_world_hint=True),
    "adds": ToolAnnotations(read_only_hint=False, destructive_hint=False, idempotent_hint=True, open_world_hint=True),
    "replaces": ToolAnnotations(
        read_only_hint=False, destructive_hint=True, idempotent_hint=True, open_world_hint=True
    ),
    "removes": ToolAnnotations(
        read_only_hint=False, destructive_hint=True, idempotent_hint=True, open_world_hint=False
    ),
}


class Operation(NamedTuple):
    name: str
    description: str
    parameters: tuple[Parameter, ...] = ()
    effect: Effect = "reads"

    def tool(self) -> Tool:
        schema, annotations = input_schema(self.parameters), _ANNOTATIONS[self.effect]
        return Tool(name=self.name, description=self.description, input_schema=schema, annotations=annotations)


PROJECT = Parameter("project", "Project folder")
_VERSION = Parameter("version", "Such as 3.12. Default: the project's")
_SOURCE = Parameter("source", "An installed package, an added site, or all. Default: Python")
_START = Parameter("start_index", type="integer")
_NEWS_KINDS = ("new_module", "new_feature", "deprecation", "removal", "performance", "syntax", "other")

READING = (
    Operation(
        "search_docs",
        "Searches the Python docs, offline, by name, task, operator or pasted error. For when the exact name is not"
        " known. Hits carry signature and summary.",
        (
            Parameter("query", required=True),
            _VERSION,
            Parameter("kind", choices=("auto", "page", "symbol", "section", "example")),
            Parameter("max_results", "Default 5", "integer"),
            _SOURCE,
            Parameter("mode", choices=("auto", "bm25", "vector", "hybrid")),
            Parameter("max_per_page", type="integer"),
            PROJECT,
        ),
    ),
    Operation(
        "get_docs",
        "Reads the docs of a stdlib or installed-package name, or of a page. For exact signatures, behaviour and"
        " examples; needs no search first.",
        (
            Parameter("slug", "A name (Path.glob), page#anchor or docs URL. None lists pages"),
            _VERSION,
            Parameter("anchor", "Id or heading text"),
            Parameter("max_chars", "Default 8000", "integer"),
            _START,
            _SOURCE,
            Parameter("outline", "List members or sections instead", "boolean"),
            Parameter("category", "Filters the page list"),
            PROJECT,
        ),
    ),
    Operation(
        "compare_versions",
        "Says what happened to a name between two versions: added, changed, deprecated or removed, and its"
        " replacement. Without versions, its whole timeline.",
        (Parameter("symbol", required=True), Parameter("v1"), Parameter("v2"), Parameter("source"), PROJECT),
    ),
    Operation(
        "whatsnew_for_version",
        "Reads a Python version's What's New, by kind or module. For planning an upgrade.",
        (
            _VERSION,
            Parameter("kind", choices=_NEWS_KINDS),
            _START,
            Parameter("max_sections", type="integer"),
            Parameter("module"),
            PROJECT,
        ),
    ),
    Operation(
        "check_code",
        "Checks, without running it, whether code works on a range of Python versions: missing names and keywords,"
        " new syntax, deprecations, changed behaviour. For porting code, or for many APIs at once.",
        (
            Parameter("code", required=True),
            Parameter("python", "3.12 or 3.10-3.14. Default: the project's range"),
            PROJECT,
        ),
    ),
    Operation(
        "lookup_package_docs",
        "Gets what a package declares on PyPI: summary, versions of Python, licence, links, README.",
        (Parameter("package", required=True), Parameter("version"), Parameter("readme", type="boolean"), PROJECT),
        "reads the web",
    ),
    Operation("list_versions", "Lists the indexed Python versions.", (PROJECT,)),
    Operation("detect_python_version", "Says which Python version the project uses, and why.", (PROJECT,)),
    Operation("status", "Shows the indexed sources, crawl progress and health. For when an answer is missing."),
)

_NAME = Parameter("name", required=True)
_WAIT = Parameter("wait", "Up to 45 s", "boolean")
INDEXING = (
    Operation(
        "add_source",
        "Indexes a docs site in the background; status shows progress.",
        (
            Parameter("url", "Or a package name", required=True),
            Parameter("name"),
            Parameter("max_pages", type="integer"),
            Parameter("page", "Only add this page to its source", "boolean"),
            _WAIT,
            PROJECT,
        ),
        "adds",
    ),
    Operation(
        "refresh_source",
        "Updates an added site.",
        (_NAME, Parameter("mode", choices=("conditional", "full", "incremental")), _WAIT),
        "replaces",
    ),
    Operation("remove_source", "Deletes an added site.", (_NAME,), "removes"),
)


def offered(allow_indexing: bool, local: bool) -> list[Operation]:
    """With indexing, `get_docs` may fetch a live page. A remote caller has no project to name."""
    online = [tool._replace(effect="reads the web") if tool.name == "get_docs" else tool for tool in READING]
    return [
        tool._replace(parameters=tuple(parameter for parameter in tool.parameters if local or parameter != PROJECT))
        for tool in ([*online, *INDEXING] if allow_indexing else READING)
    ]
