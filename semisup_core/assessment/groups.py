"""The columns beside the text, and the groups that one of them puts the documents in."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.errors import SemisupError
from semisup_core.files.columns.choosing import find_column
from semisup_core.files.columns.dates import read_dates
from semisup_core.files.labels.names import class_key
from semisup_core.importing.matching import groupable_columns
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.corpus import Corpus
from semisup_core.wording import listed

EMPTY, NO_DATE = "(empty)", "(no date)"
USUAL_PERIODS = 36
MOST_NUMBERS, N_RANGES = 20, 5

PERIODS: dict[str, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: f"Week of {day - timedelta(day.weekday())}",
    "month": lambda day: f"{day:%Y-%m}",
    "quarter": lambda day: f"{day.year}-Q{(day.month + 2) // 3}",
    "year": lambda day: str(day.year),
}
"""What each kind of period is called. A week goes by its Monday."""
DAYS = {"day": 1, "week": 7, "month": 30.436875, "quarter": 91.310625, "year": 365.2425}
_FIRST_DAYS: dict[str, Callable[[date], date]] = {
    "day": lambda day: day,
    "week": lambda day: day - timedelta(day.weekday()),
    "month": lambda day: day.replace(day=1),
    "quarter": lambda day: day.replace(month=day.month - (day.month - 1) % 3, day=1),
    "year": lambda day: day.replace(month=1, day=1),
}


@dataclass(frozen=True, eq=False)
class Groups:
    column: str
    names: list[str]
    """Dates and numbers in order, other values the commonest first, and last those with none."""
    codes: Ints
    """Each position's index in `names`, or -1 for test and background documents."""
    per: str | None = None
    """The kind of period, for a column of dates."""
    starts: dict[str, date] = field(default_factory=dict)
    """The first day of each period."""


def side_columns(workspace: Workspace) -> list[str]:
    """Return the user's columns other than the text, the label and the id."""
    imports = [entry for entry in workspace.imports() if entry.holds_examples]
    own = (
        c for entry in imports for c in sorted(groupable_columns(entry), key=entry.columns.index)
    )
    return list(dict.fromkeys(own))


def all_columns(workspace: Workspace) -> list[str]:
    imports = [entry for entry in workspace.imports() if entry.holds_examples]
    return list(dict.fromkeys(column for entry in imports for column in entry.columns))


def column_named(workspace: Workspace, name: str) -> str:
    """Return the heading that a name means, however it is capitalised."""
    return find_column("The project", str(name), all_columns(workspace))


def cells_in(workspace: Workspace, corpus: Corpus, column: str) -> list[str]:
    """Return each position's cell in a column."""

    def read() -> list[str]:
        cells = {id_: row.get(column, "") for id_, row in workspace.store.originals()}
        return [cells.get(each, "").strip() for each in corpus.ids.tolist()]

    return corpus.memo.get(("cells", column), read)


def groups_by(
    workspace: Workspace,
    corpus: Corpus,
    column: str,
    per: str | None = None,
    day_first: bool | None = None,
) -> Groups:
    """Group by a column's values: dates by period, and many numbers in ranges."""
    column = column_named(workspace, column)
    if per is not None and per not in PERIODS:
        raise SemisupError(f"There is no period {per!r}. Choose from {listed(PERIODS)}.")
    if day_first is None:
        day_first = workspace.settings().date_orders.get(column)

    def group() -> Groups:
        cells = cells_in(workspace, corpus, column)
        cells = [cells[position] for position in np.flatnonzero(corpus.is_example).tolist()]
        period, starts = None, {}
        if dates := read_dates(column, cells, day_first):
            period = per or _usual_period({*filter(None, dates)})
            called = {day: PERIODS[period](day) if day else NO_DATE for day in set(dates)}
            values = [called[day] for day in dates]
            starts = {name: _FIRST_DAYS[period](day) for day, name in called.items() if day}
            names = sorted(set(values), key=lambda name: (name == NO_DATE, name))
        elif per:
            raise SemisupError(
                f'The column "{column}" has no {per}s, since it does not hold dates. It starts '
                f"with {listed(cells, most=3)}."
            )
        else:
            values, names = _by_number(cells) or _by_spelling(cells)
        numbers = {name: number for number, name in enumerate(names)}
        codes = np.full(len(corpus), -1)
        codes[corpus.is_example] = [numbers[value] for value in values]
        return Groups(column, names, codes, period, starts)

    return corpus.memo.get(("groups", column, per, day_first), group)


def _usual_period(days: set[date]) -> str:
    """Return the shortest period of which there are few enough to read."""
    periods = list(PERIODS)[2 * all(day.day == 1 for day in days) :]
    # A chart has room for the empty periods too. The middle dates leave out any stray one.
    first, last = np.quantile([day.toordinal() for day in days], [0.1, 0.9])
    few = (
        per
        for per in periods
        if max(len({*map(PERIODS[per], days)}), (last - first) / DAYS[per]) <= USUAL_PERIODS
    )
    return next(few, "year")


def _by_spelling(cells: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return each cell's group, and the groups. "North" and "north" are one, as for classes."""
    usual: dict[str, str] = {}
    called = {
        cell: usual.setdefault(class_key(cell), cell or EMPTY)
        for cell, _ in Counter(cells).most_common()
    }
    sizes = Counter(values := [called[cell] for cell in cells])
    return values, sorted(sizes, key=lambda name: (name == EMPTY, -sizes[name], name))


def _by_number(cells: Sequence[str]) -> tuple[list[str], list[str]] | None:
    try:
        numbers = {cell: float(cell.replace(",", ".")) for cell in set(cells) if cell}
    except ValueError:
        return None
    if not np.isfinite([*numbers.values()]).all():
        return None
    ordered = sorted(numbers, key=lambda cell: (numbers[cell], cell))
    called = {cell: cell for cell in ordered}
    # Whole numbers that each come often are codes, such as those of shops or years.
    are_codes = all(map(str.isdecimal, ordered)) and len(ordered) ** 2 <= len(cells)
    if len(ordered) > MOST_NUMBERS and not are_codes:
        every = [numbers[cell] for cell in cells if cell]
        edges = np.quantile(every, np.arange(1, N_RANGES) / N_RANGES)
        ranges = np.searchsorted(edges, [numbers[cell] for cell in ordered])
        for number in np.unique(ranges):
            inside = [ordered[at] for at in np.flatnonzero(ranges == number)]
            ends = (c if len(c) <= 10 else f"{numbers[c]:.10g}" for c in (inside[0], inside[-1]))
            called |= dict.fromkeys(inside, " to ".join(dict.fromkeys(ends)))
    if "" in cells:
        called[""] = EMPTY
    return [called[cell] for cell in cells], list(dict.fromkeys(called.values()))
