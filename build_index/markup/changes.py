"""Version notes."""

import re

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.domains.changeset import VersionChange


class VersionNote(VersionChange):
    """Sphinx's notes, where the version may be `next`."""

    def run(self) -> list[nodes.Node]:
        if self.arguments[0] == "next":
            self.arguments[0] = f"{self.config.release} (unreleased)"
        return super().run()

    def run_reworded(self, kind: str, lead: str, lead_class: str) -> list[nodes.Node]:
        """Make an ordinary deprecation note, then give it another kind and lead. `{}` is the version."""
        self.name = "deprecated"
        note, *messages = VersionNote.run(self)
        label = note.next_node(nodes.inline)
        assert isinstance(note, nodes.Element) and label is not None
        punctuation = "." if label.astext().endswith(".") else ": "
        note["type"] = kind
        label[:] = self.parse_inline(lead.format(note["version"]))[0]
        label += nodes.Text(punctuation)
        label["classes"] = ["versionmodified", lead_class]
        return [note, *messages]


class DeprecatedRemoved(VersionNote):
    required_arguments = 2

    def run(self) -> list[nodes.Node]:
        removal = self.arguments.pop(1)
        gone = _numbers(removal) <= _numbers(self.config.version)
        lead = f"Deprecated since version {{}}, {'removed' if gone else 'will be removed'} in version {removal}"
        return self.run_reworded("deprecated-removed", lead, "removed" if gone else "deprecated")


class SoftDeprecated(VersionNote):
    def run(self) -> list[nodes.Node]:
        lead = ":term:`Soft deprecated` since version {}"
        return self.run_reworded("versionchanged soft-deprecated", lead, "soft-deprecated")


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def register(app: Sphinx) -> None:
    for name in ("versionadded", "versionchanged", "versionremoved", "deprecated"):
        app.add_directive(name, VersionNote, override=True)
    app.add_directive("deprecated-removed", DeprecatedRemoved)
    app.add_directive("soft-deprecated", SoftDeprecated)
