"""Package metadata as Markdown."""

from stdlore.render import markdown
from stdlore.results.package import PackageInfo


@markdown.register
def _package(info: PackageInfo) -> str:
    facts = {
        "Yanked": (info.yanked_reason or "yes, with no reason given") if info.yanked else None,
        "Installed": info.installed_version,
        "Requires Python": info.requires_python,
        "Licence": info.license,
    }
    lines = [f"- {name}: {value}" for name, value in facts.items() if value]
    lines += [f"- {_link_name(link.kind, link.label)}: <{link.url}>" for link in info.sources]
    blocks = [
        f"# {info.package} {info.version}",
        _quoted(info.summary or ""),
        "\n".join(lines),
        info.note,
        f"Third-party text, declared by the package and not verified. Read from {info.metadata_source}.",
        info.readme and f"## README (third-party text)\n\n{_quoted(info.readme)}",
    ]
    return "\n\n".join(filter(None, blocks))


def _link_name(kind: str, label: str) -> str:
    return kind.capitalize() if label.lower() == kind else f"{kind.capitalize()} ({label})"


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())
