"""Which column holds the label. Unless its heading says so, the user is asked."""

import re
from collections.abc import Mapping, Sequence
from statistics import fmean

from semisup_core.files.cells import as_typed
from semisup_core.files.columns import headings
from semisup_core.files.labels.cells import choices_in
from semisup_core.files.labels.names import class_key
from semisup_core.files.labels.separators import CHECKBOX, VERDICTS, are_indicators, mark_of
from semisup_core.files.table import Findings, ReadOptions, Records
from semisup_core.wording import listed

Values = Mapping[str, Sequence[str]]
"""The non-empty values of each column, in the first rows of a file."""

_DECISIONS = {"included", "include", "relevant", "decision"}
_NO_NAME = re.compile(r".*\d[-/.:,]\d\d.*|.*\d{5}.*|.*\w@\w.*|https?:.*|.*©.*")


def guess_label(
    values: Values, asked: Values, records: Records, options: ReadOptions, findings: Findings
) -> str | None:
    """Return the label column: one that a tool `asked` about, else one of the user's `values`."""
    if len(asked) > 1:
        asked = {column: cells for column, cells in asked.items() if _are_names(cells)}
    if asked:
        candidates = list(asked)
        label = _best({c: (*records.questions[c], *_name_rank(c)) for c in asked})
    elif headings.is_our_labeled_table(records.columns):
        return next(iter(headings.added_labels(records.columns)), None)
    else:
        named = [column for column, cells in values.items() if _is_named_label(column, cells)]
        candidates = named or _like_classes(values, has_header=records.layout.header is not False)
        label = _best({c: _name_rank(c) for c in named}) if named else None
        is_labeled = options.is_labeled or records.annotator or records.layout.header is False
        if len(candidates) == 1 and (is_labeled or class_key(candidates[0]) in _DECISIONS):
            is_aside = headings.is_metadata(candidates[0]) and len(values) > 1
            label = label if is_aside else candidates[0]
        candidates = candidates or [c for c in values if values[c] and options.is_labeled]

    others = [c for c in candidates if c != label and not c.startswith(f"{label} (")]
    if others and label is None:
        findings.ask_for_label(others)
    elif others and headings.words_of(label or "") != ["label"]:
        findings.note(f"The label could also be {listed(others)} (--label-column).")
    return label


def guess_label_group(values: Values) -> list[str]:
    """Return the columns that hold several classes together: numbered, 0/1 or checkboxes."""
    named = {column for column, cells in values.items() if _is_named_label(column, cells)}
    for group in (_one_question(values), _indicators(values)):
        if len(group) > 1 and named <= {*group}:
            return group
    return []


def _one_question(values: Values) -> list[str]:
    """The largest set of columns such as "Code 1" and "Code 2", or of one question's checkboxes."""
    groups: dict[str, list[str]] = {}
    for column, cells in values.items():
        stem = class_key(re.sub(r"[\s_.(#-]*\d{1,3}\)?$", "", column[:80]))
        box, words = CHECKBOX.fullmatch(column), headings.words_of(column)
        if box and ({*cells} == {box[2]} or are_indicators(cells)):
            groups.setdefault(box[1], []).append(column)
        elif words[1:] and words[0] in (*headings.LABEL, "cats") and are_indicators(cells):
            groups.setdefault(words[0], []).append(column)
        elif stem == "code" or headings.names_label(stem):
            groups.setdefault(stem, []).append(column)
    return max(groups.values(), key=len, default=[])


def _indicators(values: Values) -> list[str]:
    """The 0/1 columns. One that is empty, or named like bookkeeping, counts only among others."""
    marked = [c for c in values if are_indicators(values[c]) and not headings.names_label(c)]
    sure = [
        place
        for place, column in enumerate(marked)
        if any(VERDICTS.get(mark_of(cell)) is not None for cell in values[column])
        if not headings.is_never_label(column) and not headings.is_metadata(column)
    ]
    return marked[sure[0] : sure[-1] + 1] if sure else []


def _best(evidence: Mapping[str, tuple[int, ...]]) -> str | None:
    most = max(evidence.values())
    first, *equals = (column for column in evidence if evidence[column] == most)
    return None if any(not other.startswith(f"{first} (") for other in equals) else first


def _name_rank(column: str) -> tuple[int, int]:
    """Highest for a heading that is a word for the label, then for one that holds such a word."""
    words = headings.words_of(column)
    if " ".join(words) in headings.LABEL:
        return 2, -headings.LABEL.index(" ".join(words))
    places = [headings.LABEL.index(word) for word in words if word in headings.LABEL]
    return (1, -min(places)) if places else (0, 0)


def _is_named_label(column: str, cells: Sequence[str]) -> bool:
    rank, _ = _name_rank(column)
    recur = len(cells) <= 30 or len(set(cells)) <= 0.7 * len(cells)
    fits = rank == 2 or (rank == 1 and recur and _are_names(cells))
    return fits and not headings.is_never_label(column)


def _like_classes(values: Values, has_header: bool) -> list[str]:
    """The columns of short values that come again."""
    candidates = [
        column
        for column, cells in values.items()
        if cells and _are_names(cells)
        if not headings.is_never_label(column)
        if not headings.names_text(column) or class_key(column) in ("answer", "response")
        if not ({*headings.words_of(column)} & {*headings.ID} or headings.names_annotator(column))
    ]
    distinct = {column: len(set(values[column])) for column in candidates}
    repeating = [c for c in candidates if 1 < distinct[c] <= 0.7 * len(values[c])]
    # A handful of rows may show each class only once, or only one class.
    return repeating or [
        column
        for column in candidates
        if len(values[column]) <= 30
        if distinct[column] > 1 or len(values[column]) == 1 or not has_header
        if all(len(cell.split()) <= 3 for cell in values[column])
    ]


def _are_names(cells: Sequence[str]) -> bool:
    """Whether values could be classes: short, and not dates, measurements or addresses."""
    names = [as_typed(name) for cell in cells for name in choices_in(cell)]
    odd = sum(bool(_NO_NAME.fullmatch(name[:200])) for name in names)
    return not names or (odd < len(names) / 2 and fmean(map(len, names)) <= 50)
