"""The bundle: one gzip stream of JSON lines and page bodies. docs/teams.md describes it.

Nothing in it is a path or a database, so reading one unpacks no file and runs no foreign SQL.
"""

import re
from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from stdlore.model import PYTHON, label_of
from stdlore.sources.manual import MAX_PAGE_BYTES
from stdlore.sources.offers import RELEASE

MAGIC = b"stdlore bundle "
FORMAT = 1

MAX_DOCSETS = 200
MAX_PAGES = 200_000
MAX_LISTINGS = 1_000_000
MAX_LINE_BYTES = 2**17
MAX_BYTES = 4 * 2**30
MAX_EXPANSION = 200
FREE_BYTES = 64 * 2**20
"""What any bundle may unpack to. Beyond this, it may be `MAX_EXPANSION` times its file."""

_UNSEEN = r"\p{Cc}\u{202a}-\u{202e}\u{2066}-\u{2069}"
_Name = Annotated[str, Field(max_length=2000, pattern=f"^[^{_UNSEEN}]*$")]
_Url = Annotated[str, Field(max_length=8000, pattern=f"^(?:https?://[^ /@{_UNSEEN}]+(?:/[^{_UNSEEN}]*)?)?$")]
_Text = Annotated[str, Field(max_length=4000)]
_Media = Literal["sphinx", "html", "markdown"]
"""The media whose readers are made for anyone's pages. Installed packages are read again on each machine."""


class About(BaseModel):
    """The part of a provenance that is true on any machine, and how much of the bundle belongs to it."""

    model_config = ConfigDict(frozen=True)

    source: Annotated[str, Field(max_length=64)]
    version: Annotated[str, Field(pattern=r"^[ -~]{0,50}$")]
    release: Annotated[str, Field(pattern=r"^[ -~]{0,100}$")]
    base_url: _Url
    licence: Annotated[str, Field(max_length=100_000)]
    partial: bool
    built_at: AwareDatetime
    pages: Annotated[int, Field(ge=1, le=MAX_PAGES)]
    listings: Annotated[int, Field(ge=0, le=MAX_LISTINGS)]

    @property
    def label(self) -> str:
        return label_of(self.source, self.version)

    @model_validator(mode="after")
    def _is_a_release_of_its_version(self) -> Self:
        whole = self.release if self.release != self.version else f"{self.release}.0"
        if self.source == PYTHON and not (re.fullmatch(RELEASE, whole, re.ASCII) and self.version == _minor(whole)):
            raise ValueError("its release and its version of Python do not agree")
        return self


COUNT = TypeAdapter(Annotated[int, Field(ge=1, le=MAX_DOCSETS)])
ABOUT = TypeAdapter(About)
LISTING = TypeAdapter(tuple[_Text, _Name, _Name, _Text])
PAGE = TypeAdapter(
    tuple[Annotated[_Name, Field(min_length=1)], _Media, _Url, Annotated[int, Field(ge=0, le=MAX_PAGE_BYTES)]]
)
"""Slug, medium, address, and the number of bytes that follow the line."""


def _minor(release: str) -> str:
    return ".".join(str(int(number)) for number in release.split(".")[:2])


def complaint(error: ValueError) -> str:
    """What a record's validation found, without the value, which may be huge."""
    if isinstance(error, ValidationError):
        first = error.errors(include_input=False)[0]
        return f"{'.'.join(map(str, first['loc'])) or 'record'}: {first['msg'][:120]}"
    return str(error)
