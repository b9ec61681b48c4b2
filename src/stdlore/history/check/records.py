"""The records of the names that a check has met. A timeline takes half a millisecond, and a project needs thousands."""

from collections.abc import Sequence
from typing import Any

from stdlore.history.check.evidence import Record, read_record
from stdlore.history.records import Event, Evidence
from stdlore.store.derived import history_key, recall, remember
from stdlore.store.docset import Docset

Rows = dict[str, tuple[Any, ...]]

_FILE = "check-records"


class Records:
    def __init__(self, docsets: Sequence[Docset], kept: Rows | None = None) -> None:
        self._docsets = docsets
        self._kept = kept or {}
        self._known: dict[str, Record] = {}
        self._fresh: list[Record] = []

    def of(self, name: str) -> Record:
        if name not in self._known:
            row = self._kept.get(name)
            self._known[name] = _from_row(row) if row else self._read(name)
        return self._known[name]

    def take_fresh(self) -> Rows:
        """The records that were worked out since the last call."""
        fresh, self._fresh = self._fresh, []
        return {record.name: _to_row(record) for record in fresh}

    def _read(self, name: str) -> Record:
        record = read_record(self._docsets, name)
        if record.present:  # A name that is not the standard library's is the user's own, and is never kept.
            self._fresh.append(record)
        return record


def load_rows(docsets: Sequence[Docset]) -> Rows:
    return recall(_FILE, history_key(docsets)) or {}


def save_rows(docsets: Sequence[Docset], rows: Rows) -> None:
    remember(_FILE, history_key(docsets), rows)


def _to_row(record: Record) -> tuple[Any, ...]:
    changes = [tuple({**event._asdict(), "evidence": tuple(event.evidence)}.values()) for event in record.changes]
    return tuple({**record._asdict(), "changes": changes}.values())


def _from_row(row: tuple[Any, ...]) -> Record:
    record = Record._make(row)
    events = map(Event._make, record.changes)
    return record._replace(changes=tuple(event._replace(evidence=Evidence._make(event.evidence)) for event in events))
