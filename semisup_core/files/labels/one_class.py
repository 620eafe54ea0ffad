"""A file that gives several classes a row, when it is read as one class a row."""

from collections import Counter
from dataclasses import replace

from semisup_core.files.labels.cells import list_in
from semisup_core.files.labels.separators import evident_separator
from semisup_core.files.labels.votes import SEVERAL, answered_apart
from semisup_core.files.table import Findings, Row
from semisup_core.wording import listed


def as_one_class(rows: list[Row], findings: Findings) -> list[Row]:
    """Return rows that were read as several classes, labeled only where they have exactly one."""
    findings.several = "Semisup exported it that way"

    def narrowed(row: Row) -> Row:
        names = row.labels or ()
        if row.labels is not None and len(names) != 1:
            findings.unlabeled[SEVERAL if names else "no class applies"] += 1
        label = names[0] if len(names) == 1 else None
        return replace(row, label=label, labels=None, unknown=(), partial=False)

    return list(map(narrowed, rows))


def note_several(rows: list[Row], heading: str, findings: Findings) -> bool:
    """Return whether the file seems to give several classes a row, and if so say why in a note."""
    if why := findings.several or _sign_in_labels(rows, heading, findings):
        findings.note(f"A row may have several classes here, since {why} (--multi-label).")
    return bool(why)


def _sign_in_labels(rows: list[Row], heading: str, findings: Findings) -> str:
    if findings.unlabeled.get(SEVERAL):
        return "some rows list more than one"
    if answered_apart([(row.text, row.label) for row in rows if row.label]):
        return "a text comes again with another class"
    labels = Counter(row.label for row in rows if row.label)
    mark = evident_separator(labels, heading)
    joined = (one for one in labels if (mark and mark in one[:-1]) or (list_in(one) or ())[1:])
    return f"{listed([example])} looks like a list" if (example := next(joined, "")) else ""
