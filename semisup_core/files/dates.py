"""Dates as people write them. The time of day and its zone are ignored: the day is as written."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from semisup_core.errors import SemisupError
from semisup_core.files.headings import words_of

ENOUGH_DATES = 0.8
"""The share of a column's filled cells that must be dates. The rest may say "unknown"."""

# English, German, French, Spanish, Italian, Portuguese and Dutch, without accents.
_MONTH_NAMES = (
    "january januar janvier enero gennaio janeiro januari",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz mars marzo marco maart mrz mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
}
_TIME = re.compile(
    r"T?(?<!\d)\d{1,2}:\d\d(:\d\d([.,]\d+)?)?(\s*[ap]\.?m\.?)?(\s*(Z|[+-]\d\d:?\d\d))?", re.I
)
_NAMES_DATE = {"date", "datum", "fecha", "day", "time", "timestamp", "created", "updated"}
_EXCEL_DAYS, _UNIX_SECONDS = (20_000, 70_000), (3e8, 4e9)
_LONGEST, _MOST_WORDS = 60, 4

Readings = tuple[date | None, date | None]
"""A cell's date if its day comes first, and if its month does."""


class AmbiguousDatesError(SemisupError):
    def __init__(self, column: str, cell: str, day_first: date, month_first: date) -> None:
        self.cell, self.readings = cell, (spelled(day_first), spelled(month_first))
        super().__init__(
            f'In the column "{column}", {cell} may be {" or ".join(self.readings)}. Say which with '
            "day_first=True or False (--day-first or --month-first)."
        )


def spelled(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def read_dates(
    column: str, cells: Sequence[str], day_first: bool | None = None
) -> list[date | None] | None:
    """Return each cell's date, or None if this is no column of dates.

    Cells such as 25/03/2024 settle the order for those such as 04/03/2024. If none does, or they
    disagree, `day_first` must.
    """
    is_named = bool(_NAMES_DATE.intersection(words_of(column)))
    days = [_TIME.sub(" ", cell).strip() if len(cell) <= _LONGEST else "?" for cell in cells]
    readings = {day: _readings(day, is_named) for day in dict.fromkeys(days)}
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
    if re.fullmatch(r"[0-9]+([.,][0-9]+)?", cell):
        day = _from_number(float(cell.replace(",", "."))) if is_named else None
        return day, day
    numbers = re.findall(r"[0-9]+", cell)
    words = re.findall(r"[^\W\d]+", " ".join(words_of(cell)))
    # The last, since "mar" is also a Tuesday.
    month = next((_MONTHS[word] for word in reversed(words) if word in _MONTHS), None)
    if len(words) > (_MOST_WORDS if month else 1 + 3 * ("年" in cell or "년" in cell)):
        return None, None
    match numbers:
        case [year] if month and len(year) == 4:
            day = _date(year, month, 1)
        case [first, second] if month:
            day = _date(first, month, second) if len(first) == 4 else _date(second, month, first)
        case [_, _] if max(map(len, numbers)) == 4 and not re.search("[A-Za-z]", cell):
            number, year = sorted(numbers, key=len)
            day = _date(year, number, 1)
        case [year, number, last] if len(year) == 4:
            day = _date(year, number, last)
        case [first, second, year] if is_named or len(year) == 4 or "." not in cell:
            # With dots, the day always comes first. With a short year, they may be a version.
            day, other = _date(year, second, first), _date(year, first, second)
            return day, day if day and "." in cell else other
        case _:
            day = None
    return day, day


def _date(year: str, month: str | int, day: str | int) -> date | None:
    number = int(year)
    if len(year) == 2:
        number += 2000 if number < 69 else 1900  # As POSIX has it.
    try:
        return date(number, int(month), int(day)) if 1500 <= number <= 2200 else None
    except (ValueError, OverflowError):
        return None


def _from_number(number: float) -> date | None:
    """Return the date in a spreadsheet's count of days, a Unix time, or digits such as 20240325."""
    if _EXCEL_DAYS[0] <= number <= _EXCEL_DAYS[1]:
        return date(1899, 12, 30) + timedelta(days=int(number))
    for seconds in (number, number / 1000):
        if _UNIX_SECONDS[0] <= seconds <= _UNIX_SECONDS[1]:
            return date(1970, 1, 1) + timedelta(seconds=seconds)
    digits = f"{number:.0f}"
    return _date(digits[:4], digits[4:6], digits[6:]) if len(digits) == 8 else None
