"""Pages that stand in for the one asked for: bot challenges, and error pages sent as a success."""

import html
import re

from stdlore.errors import SourceError
from stdlore.net import urls
from stdlore.net.errors import ChallengeError, ErrorPageError
from stdlore.net.response import Response

_HEAD_BYTES = 32_768
_MOST_TEXT = 700
"""A page with more text of its own than this is about the error or the challenge, and is not one."""

_TITLE = re.compile(rb"<(title|h1)\b[^<>]{0,200}>([^<]{1,200})<", re.IGNORECASE)
_TITLE_PARTS = re.compile(r"\s[-|·:\u2013\u2014]+\s")
_CHALLENGE_TITLE = re.compile(
    r"just a moment|attention required|one more step|client challenge|ddos-guard|(?:vercel )?security checkpoint"
    r"|checking (?:your browser|if the site).*|making sure you.re not a bot|are you a (?:robot|human)"
    r"|(?:human|bot) verification|(?:please )?verify(?:ing)? (?:that )?you are (?:a )?human.*|robot check"
    r"|pardon our interruption|access to this page has been denied|request rejected"
)
_CHALLENGE_MARKS = (
    b"_cf_chl_opt",
    b"cf-browser-verification",
    b"anubis_challenge",
    b"captcha-delivery.com",
    b"px-captcha",
    b"Incapsula incident",
    b"/_fs-ch-",
)
_ERROR_TITLE = re.compile(
    r"(?:oops\W+)?(?:(?:http )?error\W*)?(?:[45]\d\d\W*)?(?:error\W*)?"
    r"(?:(?:page |file |document )?not found|(?:this )?page (?:could not be found|does not exist)|forbidden"
    r"|access denied|too many requests|(?:internal )?server error(?: \(500)?|bad gateway|gateway time-?out"
    r"|service (?:temporarily )?unavailable|(?:site )?(?:under|down for) maintenance|something went wrong)"
    r"|(?:error )?(?:40[34]|50[0234])(?: error)?"
)


def reject_interstitial(response: Response) -> None:
    if response.headers.get("cf-mitigated") == "challenge" or "x-amzn-waf-action" in response.headers:
        raise _challenge(response)
    if response.media_type not in ("text/html", "application/xhtml+xml", ""):
        return
    head = response.body[:_HEAD_BYTES]
    titles = _titles(head)
    challenge = any(map(_CHALLENGE_TITLE.fullmatch, titles)) or any(mark in head for mark in _CHALLENGE_MARKS)
    if challenge and _says_little(response.body, 2 * _MOST_TEXT):
        raise _challenge(response)
    if response.ok and any(map(_ERROR_TITLE.fullmatch, titles)) and _says_little(response.body, _MOST_TEXT):
        raise ErrorPageError(f"{urls.shown(response.url)} answered with an error page in place of its content.")


def _titles(head: bytes) -> list[str]:
    """Each part of the title, since a site puts its name before or after, and of the first heading."""
    first = {tag.lower(): text for tag, text in reversed(_TITLE.findall(head))}
    texts = (" ".join(html.unescape(text.decode(errors="replace")).lower().split()) for text in first.values())
    return [part.strip(" .!?…)") for text in texts for part in _TITLE_PARTS.split(text)]


def _says_little(body: bytes, most: int) -> bool:
    from stdlore.readers.parsing import parse_untrusted

    try:
        tree = parse_untrusted(body.decode(errors="replace"))
    except SourceError:  # Whoever reads the page refuses it too.
        return False
    tree.strip_tags(["script", "style", "noscript", "nav", "header", "footer", "aside"])
    content = tree.css_first("main, [role=main]") or tree.body
    return content is None or (not content.css_first("pre, dl") and len(" ".join(content.text().split())) <= most)


def _challenge(response: Response) -> ChallengeError:
    return ChallengeError(
        f"{urls.shown(response.url)} answered with a bot challenge in place of its content.",
        "Use a copy of the docs that the site offers for download.",
    )
