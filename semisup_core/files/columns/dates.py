"""Dates as people write them. The time of day and its zone are ignored: the day is as written."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache
from threading import Lock
from typing import Any

from semisup_core.errors import SemisupError
from semisup_core.files.columns.headings import words_of

ENOUGH_DATES = 0.8
"""The share of a column's filled cells that must be dates. The rest may say "unknown"."""

_LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl", "zh", "ja", "ko"]
_TIME = re.compile(
    r"(?:[T:]|(?<!\d))(\d{1,2}:\d\d(:\d\d([.,]\d+)?)?|(?<=\d{4} )\d{1,2}(\.\d\d){1,2})"
    r"(\s*[aApP]\.?[mM]\b\.?)?(\s*(Z|[A-Z]{3,5})\b)?(\s*[+-]\d[\d:]*)?|\(.*|→.*"
)
_YEAR_LAST = re.compile(r"(?:[^\W\d]+[.,]? )?(\d\d?)[-/., ]+(\d\d?)[-/., ]+(\d\d|\d{4})\.?( |$)")
_SPAN = re.compile(r"\b([QWH]\d|(minute|hour|day|week|month|year)s?\b)")
_NAMES_DATE = {"date", "datum", "fecha", "day", "time", "timestamp", "created", "updated"}
_EXCEL_DAYS, _UNIX_SECONDS = (20_000, 70_000), (3e8, 4e9)
_LONGEST, _LOOKED_AT = 100, 30
_PARSING = Lock()  # dateparser keeps its settings in shared objects.

Readings = tuple[date | None, date | None]
"""A cell's date if its day comes first, and if its month does."""


class AmbiguousDatesError(SemisupError):
    def __init__(self, column: str, cell: str, day_first: date, month_first: date) -> None:
        self.cell, self.readings = cell, [f"{d.day} {d:%B %Y}" for d in (day_first, month_first)]
        super().__init__(
            f'In the column "{column}", {cell} may be {" or ".join(self.readings)}. Say which with '
            "day_first=True or False (--day-first or --month-first)."
        )


def read_dates(
    column: str, cells: Sequence[str], day_first: bool | None = None
) -> list[date | None] | None:
    """Return each cell's date, or None if this is no column of dates.

    Cells such as 25/03/2024 settle the order for those such as 04/03/2024. If none does, or they
    disagree, `day_first` must.
    """
    is_named = bool(_NAMES_DATE.intersection(words_of(column)))
    days = [_TIME.sub(" ", cell).strip(" ,") if len(cell) <= _LONGEST else "?" for cell in cells]
    distinct = [*dict.fromkeys(days)]
    some = distinct[:: len(distinct) // _LOOKED_AT + 1]
    if some != distinct and 2 * sum(any(_readings(day, is_named)) for day in some) < len(some):
        return None
    readings = {day: _readings(day, is_named) for day in distinct}
    n_dates = sum(any(readings[day]) for day in days)
    if not n_dates or n_dates < ENOUGH_DATES * sum(map(bool, cells)):
        return None
    orders = {bool(first) for first, second in readings.values() if bool(first) != bool(second)}
    if day_first is None and len(orders) == 1:
        (day_first,) = orders
    for day, (first, second) in readings.items() if day_first is None else ():
        if first and second and first != second:
            raise AmbiguousDatesError(column, day, first, second)
    chosen = {day: (a or b) if day_first else (b or a) for day, (a, b) in readings.items()}
    return [chosen[day] for day in days]


def _readings(cell: str, is_named: bool) -> Readings:
    day = None
    if re.fullmatch(r"[0-9]+([.,][0-9]+)?", cell):
        day = _from_number(float(cell.replace(",", "."))) if is_named else None
    elif found := re.match(r"(\d{4})[-/.] ?(\d\d?)[-/.] ?(\d\d?)(?=\.?( |$))", cell):
        day = _date(*found.groups()[:3])
    elif found := _YEAR_LAST.match(cell):
        # With dots, the day always comes first. With a short year, they may be a version.
        first, second, year, _ = found.groups()
        if is_named or len(year) == 4 or "." not in cell:
            day, other = _date(year, second, first), _date(year, first, second)
            return day, day if day and "." in cell else other
    elif re.search(r"\d{4}|\d\D+\d\d$|\D-\d\d$", cell) and not _SPAN.search(cell):
        with _PARSING:
            moment = _parser().get_date_data(re.sub(r"(?<=\d)([A-Z]\w\w)(?=\d)", r" \1 ", cell))
        day = moment.date_obj and _date(*map(str, moment.date_obj.timetuple()[:3]))
        # The library fills a gap from today's date.
        day = day if day and day.day in (1, *map(int, re.findall(r"\d+", cell))) else None
    return day, day


@cache
def _parser() -> Any:
    from dateparser.date import DateDataParser

    settings = {"PARSERS": ["absolute-time"], "REQUIRE_PARTS": ["year", "month"]}
    return DateDataParser(_LANGUAGES, settings={**settings, "PREFER_DAY_OF_MONTH": "first"})


def _date(year: str, month: str, day: str) -> date | None:
    number = int(year)
    if len(year) == 2:
        number += 2000 if number < 69 else 1900  # As POSIX has it.
    try:
        return date(number, int(month), int(day)) if 1500 <= number <= 2200 else None
    except ValueError:
        return None


def _from_number(number: float) -> date | None:
    """Return the date in a spreadsheet's count of days, a Unix time, or digits such as 20240325."""
    if _EXCEL_DAYS[0] <= number <= _EXCEL_DAYS[1]:
        return date(1899, 12, 30) + timedelta(days=int(number))
    for seconds in (number, number / 1000):
        if _UNIX_SECONDS[0] <= seconds <= _UNIX_SECONDS[1]:
            return date(1970, 1, 1) + timedelta(seconds=seconds)
    digits = f"{number:.0f}"
    return _date(digits[:4], digits[4:6], digits[6:8]) if len(digits) in (8, 14) else None
