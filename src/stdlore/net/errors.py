"""Why a fetch failed. No message holds the credentials or the query of an address."""

from stdlore.errors import SourceError


class FetchError(SourceError):
    """Any failure of the HTTP client."""


class UnreachableError(FetchError):
    """No complete answer came: no route, no trust in the certificate, a time limit, or a host that is busy."""


class OfflineError(UnreachableError):
    """STDLORE_OFFLINE is set."""


class BudgetError(UnreachableError):
    """The call has used all its requests or all its time."""


class RefusedError(FetchError):
    """The address is not http or https, or leads somewhere that this client may not go."""


class RobotsError(FetchError):
    """The site's robots.txt does not allow the fetch."""


class RedirectError(FetchError):
    """There were too many redirects."""


class TooLargeError(FetchError):
    """The body is past its size cap."""


class ChallengeError(FetchError):
    """A bot challenge came in place of the content."""


class ErrorPageError(FetchError):
    """An error page came with a status of success."""


class OutOfScopeError(FetchError):
    """A redirect leads to `url`, which the caller's scope rejects."""

    def __init__(self, message: str, url: str) -> None:
        super().__init__(message)
        self.url = url


class StatusError(FetchError):
    """The server answered with `status`, which is not one of success."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status
