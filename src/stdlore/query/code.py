"""The name in a line of code."""

import re

_IMPORT_FROM = re.compile(r"from\s+([\w.]+)\s+import\s+\(?(\w+)\)?(?:\s+as\s+\w+)?")
_KEYWORD = re.compile(r"(?:import|class|def|async def|await)\s+([\w.]+)(?:\s+as\s+\w+)?")
_CALL = re.compile(r"(?<=\w)\([^()]*(?:\([^()]*\)[^()]*)*\)")
_SUBSCRIPT = re.compile(r"(?<=\w{3})\[[^\[\]]*(?:\[[^\[\]]*\][^\[\]]*)*\]")
_STRING = re.compile(r"""(?<!\w)(?:(?P<bytes>r?br?)|[rfu]{0,2})(?:"[^"]*"|'[^']*')""")
_DISPLAYS = {"list": re.compile(r"\[[^\[\]]*\](?=\.)"), "dict": re.compile(r"\{(?:[^{}:]*:[^{}]*)?\}(?=\.)")}
_STATEMENT = re.compile(r"(?:\w+ = (?:await )?|(?:async )?with |raise )([\w.]+\(.*\))(?: as \w+)?:?")


def name_in(code: str) -> str:
    """`with Path("a").open() as f:` gives `Path.open`, and `", ".join(words)` gives `str.join`."""
    if imported := _IMPORT_FROM.fullmatch(code):
        return f"{imported[1]}.{imported[2]}"
    if statement := _STATEMENT.fullmatch(code):
        code = statement[1]
    bare = _SUBSCRIPT.sub("", _CALL.sub("", _with_types_for_literals(code))).rstrip(":")
    return statement[1] if (statement := _KEYWORD.fullmatch(bare)) else bare.lstrip("@$.")


def _with_types_for_literals(code: str) -> str:
    if _STRING.fullmatch(code):
        return code
    code = _STRING.sub(lambda string: "bytes" if string["bytes"] else "str", code)
    return next((kind + code[found.end() :] for kind, start in _DISPLAYS.items() if (found := start.match(code))), code)
