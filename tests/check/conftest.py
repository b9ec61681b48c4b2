import textwrap

import pytest

from stdlore.history.check import check_code
from stdlore.store.catalog import Catalog
from stdlore.versions import version_key


@pytest.fixture
def check():
    """`check(code)` gives the report, from typeshed alone unless docsets are passed."""
    return lambda code, python=None, docsets=(): check_code(docsets, textwrap.dedent(code), python, None)


@pytest.fixture
def errors(check):
    """`errors(code)` maps each symbol that fails to the versions where it does."""

    def run(*arguments, **options):
        findings = check(*arguments, **options).findings
        return {each.symbol: " ".join(each.versions) for each in findings if each.severity == "error"}

    return run


@pytest.fixture
def real_docsets(corpus_library):
    return sorted(Catalog().docsets("python"), key=lambda docset: version_key(docset.version))
