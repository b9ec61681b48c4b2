"""Sphinx configuration that builds any release of CPython's Doc/ folder, in place of the one in the checkout.

CPYTHON_RELEASE=3.13.5 sphinx-build -E -b json -c build_index cpython/Doc out
"""

import os
import sys
from pathlib import Path
from urllib.parse import urljoin

from distlib.index import DEFAULT_INDEX

sys.path.insert(0, str(Path(__file__).parent))

extensions = ["sphinx.ext.doctest", "sphinx.ext.extlinks", "markup", "harness"]

project = "Python"
release = os.environ["CPYTHON_RELEASE"]
version = ".".join(release.split(".")[:2])

root_doc = "contents"
exclude_patterns = ["includes/*.rst", "README.rst", "build", "tools", "**/site-packages", "*env", ".*"]
locale_dirs = []
highlight_language = "python3"
toc_object_entries = False
smartquotes_action = "D"  # Dashes only: the reader straightens quotes and ellipses.
today_fmt = "%B %d, %Y"
manpages_url = "https://manpages.debian.org/{path}"

extlinks = {
    "gh": ("https://github.com/python/cpython/issues/%s", "gh-%s"),
    "issue": ("https://bugs.python.org/issue?@action=redirect&bpo=%s", "bpo-%s"),
    "oss-fuzz": ("https://issues.oss-fuzz.com/issues/%s", "#%s"),
    "pypi": (urljoin(DEFAULT_INDEX, "/project/%s/"), "%s"),
    "source": (f"https://github.com/python/cpython/tree/{version}/%s", "%s"),
}

html_copy_source = False
html_domain_indices = False
html_theme = "basic"
html_use_index = False
