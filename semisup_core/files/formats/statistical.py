"""Reading SPSS and Stata files through ReadStat."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from semisup_core.files.cells import as_typed
from semisup_core.files.formats.grid import check_width
from semisup_core.files.sources import File, check_rows, damaged
from semisup_core.files.table import Entry, Findings, Layout, ReadOptions, Records, Variable
from semisup_core.files.writers.spss import is_named_after
from semisup_core.wording import listed

SPSS = {b"$FL2", b"$FL3"}
SUFFIXES = {".sav", ".zsav", ".dta"}
# A damaged file can hold dates that Python has not, and bytes that are no text.
_FAILURES = (ValueError, OverflowError, LookupError)


def read_statistical(file: File, options: ReadOptions, findings: Findings) -> Records:
    """Return a file's cases, with each code as its label and each missing code as a gap."""
    import pyreadstat

    is_spss = file.head(4) in SPSS
    reader: Any = pyreadstat.read_sav if is_spss else pyreadstat.read_dta

    def read(**how: bool) -> tuple[dict[str, list[Any]], Any]:
        try:
            with file.open() as stream:
                cells, meta = reader(stream, encoding=options.encoding, output_format="dict", **how)
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, *_FAILURES) as error:
            raise damaged(file.name) from error
        return cells, meta

    meta = read(metadataonly=True, user_missing=True)[1]
    check_width(file.name, meta.number_columns)
    if findings.bounded:
        check_rows(file.name, meta.number_rows or 0)
    if meta.missing_ranges:
        findings.note(f"Read the missing codes of {listed(meta.missing_ranges)} as empty.")
    cells, titles = read()[0], Counter(meta.column_labels)
    variables: dict[str, Variable] = {}
    columns = []
    for name, title in meta.column_names_to_labels.items():
        is_heading = title and titles[title] == 1 and title not in cells
        labels = _distinct(meta.variable_value_labels.get(name, {}))
        variables[title if is_heading and is_named_after(name, title) else name] = Variable(
            label=title or "", codes={label: code for code, label in labels.items()}
        )
        columns.append([labels.get(value, value) for value in cells[name]])

    def entries() -> Iterator[Entry]:
        return (dict(zip(variables, case, strict=True)) for case in zip(*columns, strict=True))

    layout = Layout("SPSS" if is_spss else "Stata", variables=variables)
    return Records(tuple(variables), entries(), layout, verbatim=True)


def _distinct(labels: Mapping[Any, str]) -> dict[Any, str]:
    """Return value labels that keep their codes apart, even if two read the same."""
    counts = Counter(labels.values())
    return {
        code: label if counts[label] == 1 else f"{label} ({as_typed(code)})"
        for code, label in labels.items()
        if label.strip()
    }
