import pytest

from stdlore import readers
from stdlore.model import Page


class Read:
    """A document, with short ways to ask about it. Making one checks what must hold for every document."""

    def __init__(self, document):
        self.document, self.markdown, self.entries = document, document.markdown, document.entries
        self.names = {name.text: name for name in document.names}
        self.outline = [(entry.kind, entry.anchor, entry.title) for entry in self.entries]
        self.code = [self.markdown[x.start : x.end] for entry in self.entries for x in entry.examples]
        self._check()

    def entry(self, anchor):
        return self.entries[self.document.anchors[anchor]]

    def text(self, anchor):
        entry = self.entry(anchor)
        return self.markdown[entry.start : entry.end]

    def _check(self):
        assert (self.entries[0].start, self.entries[0].end) == (0, len(self.markdown))
        assert all(0 <= index < len(self.entries) for index in self.document.anchors.values())
        for index, entry in enumerate(self.entries):
            outer = self.entries[entry.parent or 0]
            assert (entry.parent is None) if index == 0 else entry.parent < index
            assert outer.start <= entry.start <= entry.end <= outer.end
            assert entry.passages
            assert all(entry.start <= x.start <= x.end <= entry.end for x in (*entry.passages, *entry.examples))
        shown = [self.markdown, *self.document.anchors, *self.names, *self.document.categories]
        shown += [text for entry in self.entries for text in (entry.title, entry.summary, *entry.signatures)]
        assert not {"\0", "\x1b", "\x07", "\r", "\u202e"} & set("".join(shown))
        "".join(shown).encode()


@pytest.fixture(scope="session")
def read():
    def read(body, media="html", slug="guide/page", slugs=(), url="", base_url=""):
        return Read(readers.read(Page(slug, media, body, url), {slug, *slugs}, base_url))

    return read
