"""Builders of small pages in Sphinx's markup. The names are real, so that typeshed knows them; the words are ours."""

import re


def inline(text):
    text = re.sub(r"`([^`]+)`", r"<code>\1</code>", text)
    return re.sub(r"\*(\w+)\*", r"<em>\1</em>", text)


def note(kind, lead, text=""):
    return f'<div class="{kind}"><p><span>{lead}{": " if text else "."}</span>{inline(text)}</p></div>'


def added(version, text=""):
    return note("versionadded", f"Added in version {version}", text)


def changed(version, text):
    return note("versionchanged", f"Changed in version {version}", text)


def deprecated(version, text="", removal=""):
    plan = f", will be removed in version {removal}" if removal else ""
    return note("deprecated", f"Deprecated since version {version}{plan}", text)


def api(name, *body, parameters="", kind="function"):
    term = f'<dt class="sig" id="{name}">{name}({parameters})</dt>'
    return f'<dl class="py {kind}">{term}<dd><p>It does its job.</p>{"".join(body)}</dd></dl>'


def bullets(*items):
    """An item is a text, or a pair of a text and the markup that follows it."""
    pairs = (item if isinstance(item, tuple) else (item, "") for item in items)
    return f"<ul>{''.join(f'<li><p>{inline(text)}</p>{rest}</li>' for text, rest in pairs)}</ul>"


def section(level, title, *body, anchor=None):
    anchor = anchor or re.sub(r"\W+", "-", title.lower())
    return f'<section id="{anchor}"><h{level}>{title}</h{level}>{"".join(body)}</section>'


def page(*body):
    return section(1, "A page", *body)
