import pytest

from stdlore.history.errors import explain_error

TRACEBACK = """Traceback (most recent call last):
  File "a.py", line 1, in <module>
ModuleNotFoundError: No module named 'imp'

During handling of the above exception, another exception occurred:

AttributeError: module 'inspect' has no attribute 'getargspec'. Did you mean: 'getargs'?
"""


@pytest.mark.parametrize(
    ("error", "title", "words"),
    [
        (TRACEBACK, "inspect.getargspec", "removed in 3.11. Use `inspect.signature()`."),
        ("no module named imp", "imp", "removed in 3.12. Use `importlib` instead."),
        ("cannot import name 'UTC'", "datetime.UTC", "added in 3.11"),
        ("cannot import name ‘Mapping’ from ‘collections’", "collections.Mapping", "`collections.abc.Mapping`"),
        ("unexpected keyword argument 'walk_up'", "pathlib.PurePath.relative_to", "added in 3.12"),
        ("TarFile.extractall() got an unexpected keyword argument 'filter'", "tarfile.TarFile.extractall", "3.11.4"),
        ("'MyTest' object has no attribute 'assertEquals'", "unittest.TestCase.assertEquals", "`assertEqual()`"),
        ("DeprecationWarning: datetime.datetime.utcnow() is deprecated", "datetime.datetime.utcnow", "since 3.12"),
    ],
)
def test_errors_that_a_change_explains(docsets, error, title, words):
    hit = explain_error(docsets, error, "3.13")
    assert hit.title == title
    assert words in hit.snippet
    docset = next(docset for docset in docsets if docset.version == hit.version)
    assert docset.at(docset.page(hit.slug).id, hit.anchor)


@pytest.mark.parametrize(
    "query",
    [
        "how do I remove a directory",
        "No module named 'numpy'",
        "'NoneType' object has no attribute 'walk'",
        "'Frame' object has no attribute 'clock'",
        "module 'json' has no attribute 'loads'",
        "cannot import name 'UTC' from 'pytz'",
        "Client.relative_to() got an unexpected keyword argument 'walk_up'",
        "name 'tomllib' is not defined",
        "has no attribute " + "a." * 100_000,
    ],
    ids=lambda query: query[:50],
)
def test_what_is_not_about_a_change(docsets, query):
    assert explain_error(docsets, query, "3.13") is None
