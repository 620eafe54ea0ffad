"""Which classes a cell of the label column names."""

import ast
import json
import re
import warnings
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from semisup_core import limits
from semisup_core.errors import SemisupError
from semisup_core.files.cells import EXCEL_ERRORS, LIKE_MISSING, as_typed
from semisup_core.files.labels.names import class_key, near_twins, plain_number
from semisup_core.files.labels.separators import split
from semisup_core.files.labels.votes import SEVERAL, Answer, Answers
from semisup_core.files.table import Findings, Layout, ReadOptions, Row
from semisup_core.wording import listed

_UNPARSED = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)
_NUMPY = re.compile(r"""\bnp\.\w+\(('[^']*'|"[^"]*"|[\d.]+)\)""")
_WRAPPED = re.compile(r"(?:frozenset|set|array|list)\(([\[{].*[]}]|)(?:,\s*dtype=.*)?\)", re.S)
_TUPLE = re.compile(r"""c?[({](?!.*['"]:)(['"].*['"]|\d+,[\d, ]*?|),?[)}]|character\(0\)""")


class Branch(str):
    """A choice in a taxonomy, named by its whole path, such as "Billing/Other"."""

    parents: tuple[str, ...]
    """The names of the choices above it, from the top."""

    @classmethod
    def of(cls, path: list[str]) -> "Branch":
        branch = cls("/".join(path))
        branch.parents = tuple("/".join(path[:end]) for end in range(1, len(path)))
        return branch


def choices_in(value: Any) -> list[Any]:
    """Return the choices that a cell holds: none, one, or a list, which in CSV is written out."""
    if isinstance(value, str):
        cell = _as_list(value)
        if cell != value or cell.startswith(('{"', '["', "['", "[]", "[{", "[[")):
            value = _written_out(cell, loosely=cell != value)
    match value:
        case {"choices": chosen}:
            return choices_in(chosen if isinstance(chosen, list) else [chosen])
        case {"taxonomy": list(paths)} | [{"taxonomy": list(paths)}]:
            return [Branch.of([*map(as_typed, choices_in(path))]) for path in paths]
    return [one for one in (value if isinstance(value, list) else [value]) if as_typed(one).strip()]


def list_in(value: Any) -> tuple[Any, ...] | None:
    """Return the members of a cell that is a list, however it is written out, and else None."""
    if isinstance(value, str) and (cell := _as_list(value.strip())).startswith(("[", '{"')):
        value = _written_out(cell, loosely=True)
    match value:
        case list() | {"choices": _} | {"taxonomy": _}:
            return tuple(
                one if one == -1 or isinstance(one, Branch) else as_typed(one)
                for one in choices_in(value)
            )
    return None


def _as_list(cell: str) -> str:
    """A collection as Python, NumPy, R or Postgres prints it, as a list. Others stay the same."""
    bare = _NUMPY.sub(r"\1", f"[{cell}]" if _NUMPY.fullmatch(cell) else cell)
    bare = (found[1] or "[]") if (found := _WRAPPED.fullmatch(bare)) else bare
    found = _TUPLE.fullmatch(bare) or re.fullmatch(r"\{([^{}:]+)\}", bare)
    return f"[{(found[1] or '').rstrip(',')}]" if found else bare


def _written_out(cell: str, loosely: bool = False) -> Any:
    """JSON, a list as Python prints it, or `loosely` [8 20] and [a, b]. Others stay as they are."""
    with warnings.catch_warnings(action="ignore"), suppress(*_UNPARSED):
        return ast.literal_eval(cell) if cell.startswith("[{'") else json.loads(cell)
    if loosely and re.fullmatch(r"\[[\d\s]*\]", cell):
        return cell[1:-1].split()
    members = re.findall(r"""'([^']*)'|"([^"]*)"|([^,\s][^,]*)""", cell[1:-1])
    is_list = re.fullmatch(r"\[('[^']*',? ?)*\]" + (r"|\[[^\[\]]*\]" if loosely else ""), cell)
    return ["".join(member) for member in members] if is_list else cell


@dataclass(frozen=True)
class LabelReader:
    """Turns cells of the label column into class names. Those of our own export are `exact`."""

    layout: Layout
    known: set[str]
    exact: bool
    options: ReadOptions
    findings: Findings
    plain: dict[str, str] = field(default_factory=dict)
    """The cells seen so far that simply name a class, as nearly all do."""

    def label(self, cells: Sequence[Any]) -> str | None:
        """Return the one class in a row's label cells, or else count why there is none."""
        cell = cells[0] if len(cells) == 1 and isinstance(cells[0], str) else None
        if cell in self.plain:
            return self.plain[cell]
        if cell == "" or not cells:
            return None
        (answer,) = self.answers(cells)
        if len(answer.classes) != 1:
            if excuse := SEVERAL if answer.classes else answer.excuse:
                self.findings.unlabeled[excuse] += 1
            return None
        name: str = answer.classes[0]
        if cell and len(self.plain) < limits.MAX_CLASSES:
            self.plain[cell] = name
        return name

    def answers(self, cells: Sequence[Any], annotator: str = "") -> Sequence[Answer]:
        """Return the answers in a row's label cells, with tidy and distinct class names."""
        if cells and isinstance(cells[0], Answers):
            return [self.tidied(answer) for answer in cells[0]]
        names = [name for cell in cells for name in self._split(cell)]
        return [self.tidied(Answer(annotator, names))]

    def _split(self, value: Any) -> list[Any]:
        if isinstance(value, str) and self.exact:
            return [value]
        # doccano's CSV joins classes with '#', but a name such as C# stays whole.
        if isinstance(value, str) and self.layout.separator and (parts := split(value, "#"))[1:]:
            from_doccano = self.layout.format.startswith("doccano")
            return parts if from_doccano or self.known.issuperset(parts) else choices_in(value)
        return choices_in(value)

    def tidied(self, answer: Answer) -> Answer:
        """Return an answer with tidy and distinct class names, and none that mean no label."""
        names: dict[str, str] = {}
        excuse = answer.excuse
        for value in answer.classes:
            name = as_typed(value).strip()
            if why := self._why_missing(name, value):
                excuse = why
            elif class_key(name):
                # Where semicolons part the cells, the comma is the decimal mark.
                number = plain_number(name, ".," if self.layout.separator == ";" else ".")
                if not self.exact and number != name:
                    self.findings.note("Read labels such as 1.0 as whole numbers, such as 1.")
                    name = number
                names.setdefault(class_key(name), name)
                if isinstance(value, Branch):
                    self.findings.parents[class_key(name)] = value.parents
        return replace(answer, classes=list(names.values()), excuse=excuse)

    def _why_missing(self, name: str, value: Any) -> str | None:
        if name and name in self.options.missing_labels:
            return f"its label is {listed([name])}"
        if name in ("-1", "-1.0") and self._minus_one_is_unlabeled(value):
            return "its label is -1 (--minus-one class keeps it)"
        if name in EXCEL_ERRORS and not self.exact:
            return "its label is a spreadsheet's error, such as #N/A"
        if name in LIKE_MISSING and not self.exact:
            self.findings.note(
                f'Kept "{name}" as a class. It can mean that the label is missing instead '
                f"(--missing-label {name})."
            )
        return None

    def _minus_one_is_unlabeled(self, value: Any) -> bool:
        if self.options.minus_one_unlabeled is not None:
            return self.options.minus_one_unlabeled
        if isinstance(value, str):
            self.findings.note(
                "Kept -1 as a class. It can mean no label instead (--minus-one unlabeled)."
            )
        return not isinstance(value, str)


def with_merged_spellings(name: str, rows: list[Row], findings: Findings) -> list[Row]:
    """Return the rows with each class in its commonest spelling, or the first among equals."""
    labels = Counter(label for row in rows for label in row.names or ())
    labels.update(label for row in rows for _, label in row.votes)
    spellings: dict[str, list[str]] = {}
    for label, _ in labels.most_common():
        spellings.setdefault(class_key(label), []).append(label)
    if len(spellings) > limits.MAX_CLASSES:
        raise SemisupError(
            f"{name} has {len(spellings):,} different labels, over the limit of "
            f"{limits.MAX_CLASSES:,} classes. Check which column holds the label (--label-column)"
            ", and whether a cell names several classes (--multi-label, --label-separator)."
        )
    merged: dict[str, str] = {}
    for usual, *others in spellings.values():
        if others:
            findings.note(f'Merged {listed(others)} into the class "{usual}".')
            merged |= dict.fromkeys(others, usual)
    findings.notes += near_twins([names[0] for names in spellings.values()])

    def respelled(row: Row) -> Row:
        votes = tuple((who, merged.get(label, label)) for who, label in row.votes)
        return replace(
            row,
            label=row.label and merged.get(row.label, row.label),
            votes=votes,
            labels=row.labels and tuple(merged.get(label, label) for label in row.labels),
            unknown=tuple(merged.get(label, label) for label in row.unknown),
        )

    return [respelled(r) if merged and (r.votes or r.names or r.unknown) else r for r in rows]
