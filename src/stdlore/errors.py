"""The errors that users see. Each front translates `StdloreError` in one place."""


class StdloreError(Exception):
    """A failure with its cause and, where there is one, the next step."""

    def __init__(self, message: str, next_step: str = "") -> None:
        super().__init__(message, next_step)
        self.message = message
        self.next_step = next_step

    def __str__(self) -> str:
        return f"{self.message} {self.next_step}".rstrip()


class NotFoundError(StdloreError):
    """The question was understood, and nothing by that name exists."""


class UsageError(StdloreError):
    """An argument or a setting is wrong, or past a stated limit."""


class SourceError(StdloreError):
    """Documentation could not be obtained or read."""


class StoreError(StdloreError):
    """A docset is missing, damaged, too new, or cannot be written."""
