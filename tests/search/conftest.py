import html

import pytest

from stdlore.model import Listing
from stdlore.query.search import Question, search

API = {
    "store": {
        "acme.store.Shelf": ("class", "A row of boxes."),
        "acme.store.Shelf.get": ("method", "Take a box from the shelf."),
        "acme.store.Shelf.put_many": ("method", "Place several boxes at once. Fragile boxes go on top."),
        "acme.store.ThreadedConveyor": ("class", "Moves boxes in the background."),
        "acme.store.loads": ("function", "Read an inventory from text."),
    },
    "mail": {
        "acme.mail.loads": ("function", "Read a letter from text."),
        "acme.mail.send": ("function", "Post a letter. It is weighed first. Heavy parcels need a customs form."),
        "acme.mail.StampError": ("exception", "Raised when the stamp is missing or too cheap."),
    },
}
GUIDE = """<section id="guide"><h1>Guide</h1><p>See <a href="mail.html#acme.mail.loads">this</a> first.</p>
<section id="retries"><h2>Retries</h2><p>A failed delivery is tried again after a random pause.</p>
<div class="highlight-python"><pre>for attempt in range(3):
    send(letter, pause=attempt)</pre></div></section>
<section id="pauses"><h2>Holidays</h2><p>The pause is never random on a holiday.</p></section>
<section id="arrows"><h2>Routing</h2><p>Write <code>-&gt;&gt;</code> between two towns,
or <code>--express</code>.</p></section>
</section>"""


def definition(name, kind, text):
    signature = f'<dt class="sig sig-object py" id="{name}">{name}(x, weight_limit=1)</dt>'
    return f'<dl class="py {kind}">{signature}<dd><p>{html.escape(text)}</p></dd></dl>'


@pytest.fixture
def acme(make_docset):
    """A small manual of another project."""
    bodies = {slug: "".join(definition(name, *about) for name, about in api.items()) for slug, api in API.items()}
    pages = {slug: f"<section><h1>{slug.title()}</h1>{body}</section>" for slug, body in bodies.items()}
    listings = [Listing(name, f"py:{kind}", slug, name) for slug, api in API.items() for name, (kind, _) in api.items()]
    return make_docset(pages | {"guide": GUIDE}, "acme", "1", listings)


@pytest.fixture
def notes(make_docset):
    """`notes({"slug": "# Markdown"})` publishes a docset."""
    return lambda pages, source="notes": make_docset(pages, source, "1", media="markdown")


@pytest.fixture
def ask():
    return lambda docset, query, **options: search([docset], Question(query, **options))


@pytest.fixture
def titles(ask):
    return lambda docset, query, **options: [hit.title for hit in ask(docset, query, **options).hits]
