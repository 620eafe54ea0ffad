"""Features that give the label away, and so would flatter every figure."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from semisup_core.documents import as_row
from semisup_core.files.table import Table
from semisup_core.wording import counted, listed

FEWEST_TO_JUDGE, MOST_TO_JUDGE, GIVES_AWAY = 20, 500, 0.98


def giveaways(table: Table) -> Iterator[str]:
    """Yield a warning of columns from which alone the label can be told."""
    labeled = [row for row in table.rows if row.names and table.layout.feature_columns]
    labeled = labeled[:: len(labeled) // MOST_TO_JUDGE + 1]
    labels = [row.names for row in labeled]
    if len(labels) < FEWEST_TO_JUDGE or max(Counter(labels).values()) > 0.9 * len(labels):
        return
    cells = [as_row(row.text).cells for row in labeled]
    if found := [c for c in cells[0] if _tells([row[c] for row in cells], labels) >= GIVES_AWAY]:
        yield (
            f"Warning: {counted(len(found), 'column')} alone gives the label away: "
            f"{listed(found, most=3)}. If new rows won't have it before they are classified, "
            "leave it out."
        )


def _tells(cells: Sequence[object], labels: Sequence[object]) -> float:
    """Return how often rows with the same value, or the next number, have the same label."""
    keys = [(cell, "") if isinstance(cell, float) else (-1e308, repr(cell)) for cell in cells]
    # Rows that tie are shuffled, since a file is often in order of label.
    order = sorted(range(len(keys)), key=lambda at: (keys[at], at * 617 % 1009))
    pairs = [(a, b) for a, b in pairwise(order) if keys[a][1] == keys[b][1]]
    changes = sum(labels[a] != labels[b] for a, b in pairs)
    borders = len({labels[at] for at in order if not keys[at][1]}) - 1
    if 2 * len(pairs) < len(order) or len(set(keys)) < 2:
        return 0
    return 1 - (changes - max(borders, 0)) / len(pairs)
