"""CSV and its relatives: finding the separator, and reading quotes as people write them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from semisup_core import limits
from semisup_core.errors import SemisupError
from semisup_core.files.cells import NUMERIC
from semisup_core.files.columns import headings
from semisup_core.files.formats.grid import MOST_TITLE_ROWS, Line, read_grid
from semisup_core.files.sources import TextFile, too_long
from semisup_core.files.table import SEPARATORS, Findings, Layout, ReadOptions, Records

SUFFIXES = {".csv", ".tsv", ".tab", ".psv"}

# A table of one column has quotes but no separator. This one is not in any text.
_NO_SEPARATOR = "\ud800"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]')
_QUOTED = re.compile(r'"([^"]|"")*"')


def find_separator(sample: str, suffix: str) -> str | None:
    """The separator of a table, or None if these are lines of prose or a single column."""
    if hint := _EXCEL_HINT.match(sample):
        return hint[1]
    scores = {mark: _evidence(sample, mark, suffix) for mark in SEPARATORS if mark in sample}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and any(scores[best]) else None


def has_header(sample: str) -> bool:
    """Whether the first line holds several known headings."""
    return sum(map(headings.is_known, re.split("[,;\t|]", sample.partition("\n")[0]))) > 1


def _evidence(sample: str, separator: str, suffix: str) -> tuple[int, float, bool]:
    """Known headings that a separator sets apart, then the share of rows that it cuts alike."""
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator)
    rows = list(islice((row for row in reader if any(map(str.strip, row))), 200))
    if not rows:
        return 0, 0, False
    if headings.is_ours(rows[0]):
        return limits.MAX_COLUMNS, 1, True
    width, alike = Counter(map(len, rows[::-1])).most_common(1)[0]
    known = [sum(map(headings.is_known, row)) * (len(row) > 1) for row in rows[:MOST_TITLE_ROWS]]
    if max(known) >= 2:
        return max(known), alike / len(rows), True
    if len(rows[0]) == 1 and headings.names_text(rows[0][0]):
        return 0, 0, False

    if suffix in SUFFIXES and (split := [len(row) for row in rows if len(row) > 1]):
        # Rows that wait for a label may lack the separator too.
        if known[0] or separator == "\t":
            return known[0], len(split) / len(rows), True
        width, alike = Counter(split).most_common(1)[0]
    if width == 1 or alike < (0.5 if suffix in SUFFIXES else 0.8) * len(rows):
        return 0, 0, False
    full = [row for row in rows if len(row) == width]
    tabular = any(_is_classes_or_numbers(column[1:]) for column in zip(*full, strict=True))
    tight = sum(not row[1].startswith(" ") for row in full) > len(full) / 2
    indented = not any(row[0].strip() for row in full) and width == 2
    plausible = separator == "\t" or tabular or known[0] or (tight and suffix in SUFFIXES)
    return (known[0], alike / len(rows), tight) if plausible and not indented else (0, 0, False)


def _is_classes_or_numbers(column: Sequence[str]) -> bool:
    cells = [cell.strip() for cell in column if cell.strip()]
    return len(cells) > 1 and (
        len(set(cells)) <= len(cells) / 2 or all(map(NUMERIC.fullmatch, cells))
    )


def read_delimited(
    text: TextFile, sample: str, separator: str | None, options: ReadOptions, findings: Findings
) -> Records:
    """Read a table. Without a separator it has one column."""
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise SemisupError(
            f'"{separator}" can\'t be a separator. Give one character, or one of '
            f"{', '.join(SEPARATORS.values())}."
        )
    dialect = _find_dialect(sample, separator or _NO_SEPARATOR)
    lines = _parse(text.file.name, text.lines(), dialect)
    if _EXCEL_HINT.match(sample):
        next(lines)
    kind = "TSV" if separator == "\t" else "CSV"
    layout = Layout(kind, encoding=text.encoding, separator=separator or ",")

    def count() -> int:
        with suppress(csv.Error):
            return sum(map(any, dialect.reader(text.lines())))
        return 0

    return read_grid(text.file.name, lines, layout, options, findings, count)


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quoted: bool = True
    backslashes: bool = False
    padded: bool = False

    def reader(self, lines: Iterable[str]) -> Iterator[list[str]]:
        return csv.reader(
            lines,
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            escapechar="\\" if self.backslashes else None,
            skipinitialspace=self.padded,
            strict=True,
        )

    def fits(self, sample: str) -> bool:
        lines = iter([*io.StringIO(sample, newline=""), ""])
        try:
            list(self.reader(lines))
        except csv.Error:
            return next(lines, None) is None  # It ran out, as the sample may stop inside a text.
        return True


def _find_dialect(sample: str, separator: str) -> _Dialect:
    lines = [line for line in re.split("[\r\n]+", sample)[:-1] if separator in line]
    if lines and headings.is_ours(lines[0].split(separator)):
        return _Dialect(separator)
    if separator == "\t" and len({line.count("\t") for line in lines}) == 1:
        # Programs often write TSV with no quoting at all, and then a quote is only a character.
        cells = [cell for line in lines for cell in line.split("\t") if cell.startswith('"')]
        every_line = len(lines) >= len(re.findall("[\r\n]+", sample))
        if every_line and not all(map(_QUOTED.fullmatch, cells)):
            return _Dialect(separator, quoted=False)
    padded = bool(lines) and lines[0].count(separator) == lines[0].count(separator + " ")
    usual = _Dialect(separator, padded=padded)
    escaped = _Dialect(separator, backslashes=True, padded=padded)
    return escaped if '\\"' in sample and not usual.fits(sample) and escaped.fits(sample) else usual


def _parse(name: str, lines: Iterable[str], dialect: _Dialect) -> Iterator[Line]:
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader = dialect.reader(remembered())
    number = 1
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if len(taken) > 1 or taken[0].count('"') % 2:
                raise _unclosed(name, number, taken) from error
            cells = _split_loosely(taken[0], dialect.separator)
        yield number, cells
        number += len(taken)
        taken.clear()


def _split_loosely(line: str, separator: str) -> list[str]:
    """Split a line whose quotes pair up but don't enclose whole cells: "Late" is too kind,late"""
    mark = re.escape(separator)
    cell = re.compile(rf'(?: *"((?:[^"]|"")*)" *|([^{mark}]*)){mark}')
    found = cell.findall(line.rstrip("\r\n") + separator)
    return [quoted.replace('""', '"') or plain for quoted, plain in found]


def _unclosed(name: str, number: int, lines: list[str]) -> SemisupError:
    if sum(map(len, lines)) > csv.field_size_limit():
        return too_long(f"The quoted text that opens on line {number:,} of {name}")
    return SemisupError(
        f"In {name}, a quote opens on line {number:,} and is not closed where its cell ends, so "
        'the rows after it can\'t be told apart. Close it, or write a quote inside a text as "".'
    )
