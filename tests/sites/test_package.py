import pytest
from loopback import redirect
from webpages import book, inventory

from stdlore.api import Library
from stdlore.errors import SourceError


@pytest.fixture
def site(host, monkeypatch):
    """Laid out as Read the Docs is."""
    editions = book(1, "/en/latest/") | book(1, "/en/stable/") | book(1, "/en/v1.2.3/") | book(1, "/en/1.1.x/")
    site = host(editions | {"/": redirect("/en/latest/"), "/en/stable/objects.inv": inventory(version="2.0")})
    monkeypatch.setenv("STDLORE_ALLOWED_HOSTS", site.host)
    return site


def project_with(folder, version, link):
    info = folder / ".venv" / "lib" / "python3.12" / "site-packages" / f"Acme_Kit-{version}.dist-info"
    info.mkdir(parents=True)
    (folder / ".venv" / "pyvenv.cfg").write_text("version = 3.12.1\n", encoding="utf-8")
    metadata = f"Metadata-Version: 2.1\nName: Acme_Kit\nVersion: {version}\nProject-URL: Documentation, {link}\n"
    (info / "METADATA").write_text(metadata, encoding="utf-8")
    return folder


@pytest.mark.parametrize(
    ("installed", "folder", "indexed"),
    [("1.2.3", "v1.2.3", "1.2.3"), ("1.1.7", "1.1.x", "1.1.x"), ("0.9", "stable", "2.0")],
)
def test_the_installed_version_is_preferred(site, tmp_path, installed, folder, indexed):
    crawl = Library().add("acme_kit", project=project_with(tmp_path, installed, site.url))
    assert (crawl.source, crawl.location, crawl.version) == ("acme-kit", f"{site.url}/en/{folder}/", indexed)
    assert ("version is 0.9" in (crawl.note or "")) == (folder == "stable")


def test_a_declared_link_is_not_one_that_the_user_typed(site, tmp_path, monkeypatch):
    monkeypatch.delenv("STDLORE_ALLOWED_HOSTS")
    with pytest.raises(SourceError, match="give that address itself"):
        Library().add("acme-kit", project=project_with(tmp_path, "1.2.3", site.url))
    assert not site.paths
