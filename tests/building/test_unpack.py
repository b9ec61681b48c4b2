import io
import tarfile
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stdlore.errors import SourceError
from stdlore.sources import unpack as unpacking
from stdlore.sources.unpack import unpack

FILES = {"top/a.txt": b"alpha" * 300, "top/deep/é.txt": bytes(range(256)) * 9}
FORMS = ["zip", "tar", "gz", "bz2", "xz"]
reuses_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def packed(files, form):
    buffer = io.BytesIO()
    if form == "zip":
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
    else:
        with tarfile.open(fileobj=buffer, mode="w" if form == "tar" else f"w:{form}") as archive:
            for name, content in files.items():
                member = tarfile.TarInfo(name)
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


@pytest.fixture
def unpacked(tmp_path_factory):
    def run(data):
        folder = tmp_path_factory.mktemp("unpack")
        (folder / "archive").write_bytes(data)
        try:
            unpack(folder / "archive", folder / "in" / "out")
        finally:
            files = {path for path in folder.rglob("*") if not path.is_dir()} - {folder / "archive"}
            assert all(path.is_relative_to(folder / "in" / "out") for path in files)
        return {path.relative_to(folder / "in" / "out").as_posix(): path.read_bytes() for path in files}

    return run


@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_known_by_its_content(unpacked, form):
    assert unpacked(packed(FILES, form)) == FILES


@pytest.mark.parametrize("form", ["zip", "gz"])
@pytest.mark.parametrize("name", ["../x", "a/../../x", "/x", "..\\x", "C:/x", "a/C:x", "//host/share/x"])
def test_a_path_that_escapes_is_refused(unpacked, form, name):
    with pytest.raises(SourceError, match="outside its folder"):
        unpacked(packed({name: b"x"}, form))


@reuses_fixtures
@given(st.sampled_from(FORMS), st.floats(0, 1))
def test_a_cut_archive_is_refused_or_whole(unpacked, form, share):
    data = packed(FILES, form)
    try:
        assert unpacked(data[: int(len(data) * share)]) == FILES
    except SourceError as error:
        assert "cut short" in error.message


@reuses_fixtures
@given(st.sampled_from(["zip", "gz", "bz2", "xz"]), st.floats(0, 0.999), st.integers(1, 255))
def test_a_damaged_archive_never_gives_wrong_content(unpacked, form, share, flip):
    data = bytearray(packed(FILES, form))
    data[int(len(data) * share)] ^= flip
    try:
        assert set(unpacked(bytes(data)).values()) <= set(FILES.values())
    except SourceError as error:
        assert "archive" in error.message


@pytest.mark.parametrize("form", ["zip", "gz"])
@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"a": bytes(2**21)}, "expands past"),
        (dict.fromkeys("abcdef", b""), "more than 5 files"),
        ({"a/" * 70 + "b": b""}, "nests folders"),
    ],
)
def test_limits(unpacked, monkeypatch, form, files, fault):
    monkeypatch.setattr(unpacking, "SMALL_BYTES", 2**20)
    monkeypatch.setattr(unpacking, "MAX_FILES", 5)
    with pytest.raises(SourceError, match=fault):
        unpacked(packed(files, form))


def test_a_huge_tar_header_is_not_read(unpacked):
    with pytest.raises(SourceError, match="header is too large"):
        unpacked(packed({"n" * 5_000_000: b""}, "gz"))


def test_links_are_left_out(unpacked):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, kind in (("up", tarfile.SYMTYPE), ("hard", tarfile.LNKTYPE), ("up/x", tarfile.REGTYPE)):
            member = tarfile.TarInfo(name)
            member.type, member.linkname = kind, ".."
            archive.addfile(member, io.BytesIO())
    assert unpacked(buffer.getvalue()) == {"up/x": b""}
