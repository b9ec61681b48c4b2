"""What the library returns. Each module here has a twin in `stdlore.render` that words its results."""

from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict

from stdlore.text import sentences


class Result(BaseModel):
    """An answer, or a part of one. An optional field is None when it is empty."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    def to_dict(self) -> dict[str, Any]:
        """The object that a tool returns and that `--json` prints."""
        return self.model_dump(mode="json", exclude_none=True)


R = TypeVar("R", bound=Result)


def noted(result: R, *notes: str | None) -> R:
    """A result that has a `note`, with these put before it."""
    return result.model_copy(update={"note": sentences(*notes, vars(result)["note"])}) if any(notes) else result
