import pytest
from history.manuals import added, api, bullets, changed, deprecated, page, section

from stdlore.store.catalog import Catalog

ALIASES = (
    "<table><tr><th>Old</th><th>New</th><th>Since</th></tr>"
    "<tr><td><code>assertEquals</code></td><td><code>assertEqual()</code></td><td>3.2</td></tr></table>"
)
NEWS = {
    "whatsnew/3.8": page(
        section(2, "Feature Removals", bullets("The function `time.clock()` has been removed: use `time.monotonic()`."))
    ),
    "whatsnew/3.10": page(
        section(2, "Removed", bullets("Drop the aliases to the abstract classes from the `collections` module."))
    ),
    "whatsnew/3.11": page(
        section(2, "Improved Modules", section(3, "enum", bullets("A new function helps with `Enum`."))),
        section(
            2,
            "Removed",
            bullets(
                ("Gone from the `inspect` module:", bullets("The `getargspec()` function; use `inspect.signature()`."))
            ),
        ),
        section(2, "Notable changes in 3.11.4", bullets("Extraction in `tarfile` has a new *filter* argument.")),
    ),
    "whatsnew/3.12": page(
        section(2, "New Features", section(3, "PEP 695: Type parameter syntax", bullets("Square brackets."))),
        section(2, "Improved Modules", section(3, "shutil", bullets("A new handler. (Contributed by A in gh-1.)"))),
        section(
            2,
            "Removed",
            section(3, "unittest", bullets(("Some `TestCase` aliases:", ALIASES))),
            section(3, "Others", bullets("Remove the `imp` module. Use `importlib` instead.", "`shutil` lost a wart.")),
        ),
        section(2, "C API Changes", section(3, "Removed", bullets("Remove `len`."), anchor="c-removed")),
    ),
}
OLD = page(
    api("len", parameters="s"),
    api("shutil.rmtree", changed("3.3", "It resists links."), parameters="path, onerror=None"),
    api("locale.getdefaultlocale", deprecated("3.11", removal="3.13")),
    api("datetime.datetime.utcnow", kind="method"),
    api("email.utils.parseaddr", changed("3.11.10", "Add the *strict* parameter.")),
    api("asyncio.TaskGroup", added("3.11"), kind="class"),
    api("os.only_in_old_docs"),
)
NEW = page(
    api("len", "<p>Now with more words.</p>", parameters="object, /"),
    api("list.append", kind="method"),
    api(
        "shutil.rmtree",
        "<p>A handler, <em>onexc</em>, hears of failures. This sentence is reworded.</p>",
        changed("3.3", "It resists links, reworded."),
        changed("3.12", "Added the *onexc* parameter."),
        parameters="path, onerror=None, *, onexc=None",
    ),
    api("locale.getdefaultlocale"),
    api("datetime.datetime.utcnow", deprecated("3.12", "Use `datetime.now()` instead."), kind="method"),
    api("email.utils.parseaddr", changed("3.13", "Add the *strict* parameter.")),
    api("asyncio.TaskGroup", added("3.11"), kind="class"),
    api("itertools.batched", added("3.12"), changed("3.13", "Added the *strict* option.")),
    api("tarfile.TarFile.extractall", changed("3.12", "Added the *filter* parameter."), kind="method"),
    api("re.sub", deprecated("3.13", "Passing *count* by position is deprecated.")),
    api("pathlib.PurePath.is_reserved", deprecated("3.13", "Use `os.path.isreserved()`.", "3.15"), kind="method"),
    api("pathlib.PurePath.relative_to", changed("3.12", "The *walk_up* parameter was added."), kind="method"),
    api("array.array.clear", added("3.13"), kind="method"),
    api("datetime.UTC", added("3.11"), kind="data"),
    api("os.only_in_new_docs", added("3.12")),
    api("enum.Enum", kind="class"),
)


@pytest.fixture
def docsets(make_docset):
    make_docset({"library/all": OLD}, version="3.11")
    make_docset({"library/all": NEW, **NEWS}, version="3.13")
    return Catalog().docsets("python")
