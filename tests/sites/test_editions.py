import pytest
from webpages import page, sitemap, slugs

from stdlore.errors import SourceError


def site_of(languages, start="en", listed=False):
    """`languages` maps each path to the language that it declares. The start links to them all, or to none."""
    routes = {f"/{path}": page(path, lang=language) for path, language in languages.items()}
    return routes | {"/": page("Home", *([] if listed else routes), lang=start), "/sitemap.xml": sitemap(*routes)}


@pytest.mark.parametrize("listed", [False, True])
@pytest.mark.parametrize(
    ("languages", "kept"),
    [
        ({"guide": "en", "fr/guide": "fr", "is/guide": "is", "pt-BR/novo": "pt-BR"}, ["guide"]),
        (
            {"guide": "en", "is/guide": "en", "it/laptops": "en", "io/guide": ""},
            ["guide", "io/guide", "is/guide", "it/laptops"],
        ),
        ({"guide": "", "de/guide": "", "is/operator": ""}, ["guide", "is/operator"]),
        ({"guide": "en", "ja/guide": "en"}, ["guide"]),
        ({"fr/guide": "fr", "en/guide": "en", "de/guide": "de"}, ["en/guide"]),
        ({"de/eins": "de", "de/zwei": "de"}, ["de/eins", "de/zwei"]),
        ({"guide": "en", "next/guide": "en", "1.0/guide": "en", "v2/guide": "en"}, ["guide"]),
        ({"1.9/guide": "en", "1.10/guide": "en", "dev/guide": "en"}, ["1.10/guide"]),
        ({"15/sql": "en", "current/sql": "en"}, ["current/sql"]),
        ({"guide": "en", "dev/setup": "en"}, ["dev/setup", "guide"]),
        ({"news/1.0/notes": "en", "news/1.1/notes": "en"}, ["news/1.0/notes", "news/1.1/notes"]),
        ({"1/exercises": "en", "2/exercises": "en"}, ["1/exercises", "2/exercises"]),
    ],
)
def test_other_editions_are_left_out(host, add, languages, kept, listed):
    crawl = add(host(site_of(languages, listed=listed)).url)
    assert sorted({*slugs()} - {"index"}) == kept
    assert crawl.found == len(languages) + 1


def test_a_version_that_shows_late_takes_no_page_with_it(host, add):
    routes = {
        "/": page("Home", "1.0/", "more"),
        "/1.0/": page("Old home", "guide"),
        "/1.0/guide": page("Guide"),
        "/more": page("More", "still"),
        "/still": page("Still more", "guide"),
        "/guide": page("Guide"),
    }
    add(host(routes).url)
    assert slugs() == ["guide", "index", "more", "still"]


def test_a_locale_is_found_or_refused(host, add):
    routes = {"/en/": page("Home", "a"), "/en/a": page("A"), "/fr/": page("Accueil", "b", lang="fr")}
    site = host(routes | {"/fr/b": page("B", lang="fr")})
    add(f"{site.url}/en/", locale="fr")
    assert slugs() == ["b", "index"]
    with pytest.raises(SourceError, match="No edition in 'ja'"):
        add(f"{site.url}/en/", "other", locale="ja")
