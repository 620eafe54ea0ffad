"""Which columns hold the text, the label and the id."""

import re
from dataclasses import replace

from semisup_core.documents import Inputs
from semisup_core.errors import SemisupError
from semisup_core.files.cells import NUMERIC
from semisup_core.files.columns import feature_columns, headings
from semisup_core.files.columns.citation import ABSTRACTS, TITLES, plain_name
from semisup_core.files.columns.feature_columns import kind_of, may_be_text, places_of
from semisup_core.files.columns.label_column import Values, guess_label, guess_label_group
from semisup_core.files.labels.names import class_key
from semisup_core.files.table import Findings, Layout, ReadOptions, Records
from semisup_core.wording import listed

_SUBJECTS = {"subject", "title", "headline", "summary", "betreff", "titel", "titre", "titulo"}


def choose_columns(
    name: str, values: Values, records: Records, options: ReadOptions, findings: Findings
) -> Layout:
    """Fill in the layout's columns: as the user says, else as the format does, else by a guess."""
    columns, layout = list(values), records.layout
    texts = tuple(find_column(name, one, columns) for one in options.text_columns or () if one)
    several = options.label_columns if options.asks_multi_label else ()
    named = options.label_column or layout.label_column
    told = () if options.label_column == "" else several or filter(None, [named])
    labels = [*dict.fromkeys(find_column(name, wanted, columns) for wanted in told)]
    id_ = find_column(name, options.id_column, columns) if options.id_column else None
    guesses = find_column(name, options.guess_column, columns) if options.guess_column else None
    if guesses in labels:
        raise SemisupError(f"{listed([str(guesses)])} can't hold both the labels and the guesses.")
    added = [*layout.tool_columns, *headings.added_columns(columns)]

    inputs = _choose_inputs(name, values, layout, options, {*texts, *labels, id_, guesses, *added})
    features = places_of(name, inputs, columns).values()

    def free() -> Values:
        taken = {*texts, *labels, id_, guesses, *added, *features}
        return {column: values[column] for column in columns if column not in taken}

    texts = texts or layout.text_columns or _usual_texts(columns, options)
    if not inputs.has_text:
        texts = ()
    elif not texts:
        exported = text_of_export(values) if headings.is_our_labeled_table(columns) else None
        texts = (exported,) if exported else _title_and_abstract(free())
        coded = {column for column, variable in layout.variables.items() if variable["codes"]}
        spelled = {c: cells for c, cells in free().items() if c not in coded} or free()
        texts = texts or (guess_text(name, (inputs.names and may_be_text(spelled)) or spelled),)
        if options.usual_text_columns and {texts, ("text",)}.isdisjoint(options.usual_text_columns):
            findings.note(
                f"The model learned from {listed(options.usual_text_columns[0])}, which {name} "
                "lacks. Check that the right text was taken (--text-column)."
            )
    if options.id_column is None:
        # With a row for each annotator, an id comes as often as its text.
        n_texts = len(set(values[(*texts, *features)[0]])) if records.annotator else 0
        id_ = layout.id_column if layout.text_columns else _guess_id(free(), n_texts)
    if options.label_column is None and not (labels or layout.text_columns):
        asked = {c: values[c] for c in records.questions if c not in (*texts, id_)}
        labels = _guess_labels(free(), asked, records, options, findings)
        kinds = [c for c in features if not options.inputs and kind_of(values[c]) == "category"]
        if kinds and not (labels or findings.could_be_label or options.feature_columns):
            findings.ask_for_label(kinds)
    if len(labels) == 1:
        labels = _with_its_repeats(labels[0], columns, findings)
    label = labels[0] if labels else None
    ours = (*headings.added_labels(columns), *records.questions)
    is_ours = headings.is_our_multi_label_table(columns) and label in ours

    own = {*texts, *labels, id_}.difference(headings.added_columns(columns))
    tool_columns = tuple(column for column in columns if column in added and column not in own)
    layout = replace(
        layout,
        text_columns=texts,
        label_column=label,
        label_columns=tuple(labels),
        multi_label=options.asks_multi_label or is_ours,
        id_column=id_,
        guess_column=guesses,
        tool_columns=tool_columns,
        feature_columns=inputs.columns,
        sequence_column=inputs.sequence,
    )
    _note_guesses(layout, records.layout, free(), options, findings)
    return layout


def _choose_inputs(
    name: str, values: Values, layout: Layout, options: ReadOptions, taken: set[str | None]
) -> Inputs:
    """What the rows hold. A table that has a text gets features only if they are asked for."""
    columns, told, usual = list(values), options.text_columns, options.inputs
    sequence = options.sequence_column and find_column(name, options.sequence_column, columns)
    if sequence and sequence in taken:
        raise SemisupError(f'"{sequence}" has another part, so it can\'t be the sequence too.')
    patterns = options.feature_columns or ()
    features = feature_columns.matching(name, patterns, values, {*taken, sequence})
    asked = {*features, *filter(None, [sequence])}
    if usual:
        if not asked <= {*places_of(name, usual, columns).values()}:
            raise SemisupError(
                f"The earlier rows had {usual.in_words}, and later ones must have the same. "
                "To learn from other columns, start another project."
            )
        return usual
    free = {c: cells for c, cells in values.items() if c not in taken and c not in asked}
    if asked:
        has_text = any(told) if told else bool(layout.text_columns or may_be_text(free))
        return Inputs(features, sequence or None, has_text)
    if options.feature_columns is None and not any(told or layout.text_columns):
        features, sequence = feature_columns.guess_features(free)
    return Inputs(features, sequence or None, has_text=not (features or sequence))


def _guess_labels(
    values: Values, asked: Values, records: Records, options: ReadOptions, findings: Findings
) -> list[str]:
    is_settled = asked or headings.is_our_labeled_table(records.columns)
    if not is_settled and (group := guess_label_group(values)):
        if options.asks_multi_label:
            return group
        findings.several = f"{listed(group, most=4)} could be read together"
    return list(filter(None, [guess_label(values, asked, records, options, findings)]))


def _with_its_repeats(label: str, columns: list[str], findings: Findings) -> list[str]:
    """The label column and those with the same heading, as Jira writes one for each label."""
    if headings.is_our_multi_label_table(columns) and label in headings.added_labels(columns):
        return headings.added_labels(columns)
    same = [column for column in columns if re.fullmatch(rf"{re.escape(label)}( \(\d+\))?", column)]
    if len(same) > 1:
        findings.note(f"Read {listed(same)} together, as a row's classes.")
        findings.several = f"the heading {listed([label])} is repeated"
    return same


def _note_guesses(
    layout: Layout, settled: Layout, others: Values, options: ReadOptions, findings: Findings
) -> None:
    # A note of their own names several label columns, or 0/1 columns.
    is_group = layout.multi_label and len(layout.label_columns) > 1
    guessed = [
        f"{role} from " + " and ".join(f'"{column}"' for column in columns)
        for role, found, told in [
            ("the text", layout.text_columns, options.text_columns),
            ("the label", [layout.label_column], options.label_column or is_group),
            ("the id", [layout.id_column], options.id_column),
        ]
        if (columns := [column for column in found if column]) and not told
        if [f"the {class_key(column)}" for column in columns] != [role]
    ]
    if guessed and not (settled.text_columns and layout.label_column is None):
        findings.note(f"Took {', '.join(guessed)}.")
    subject = next((c for c in others if class_key(c) in _SUBJECTS and others[c]), None)
    if subject and not options.text_columns and not options.usual_text_columns:
        findings.note(f'"{subject}" is not part of the text. Choose both columns to include it.')
    if "id" in layout.tool_columns and layout.id_column is None:
        findings.note('"id" looks like the tool\'s own numbering, so it is no id (--id-column).')


def _usual_texts(columns: list[str], options: ReadOptions) -> tuple[str, ...]:
    found = ([headings.among(c, columns) for c in usual] for usual in options.usual_text_columns)
    return tuple(filter(None, next(filter(all, found), ())))


def _title_and_abstract(values: Values) -> tuple[str, ...]:
    """The two columns that make the text in a table of references."""
    names = {plain_name(column): column for column in reversed(list(values))}
    found = [names[min(known)] for some in (TITLES, ABSTRACTS) if (known := names.keys() & some)]
    return tuple(found) if len(found) == 2 and names.keys().isdisjoint(headings.TEXT) else ()


def find_column(name: str, wanted: str, columns: list[str]) -> str:
    """The column with this heading, however it is capitalised, or else with this number."""
    by_number = {str(number): column for number, column in enumerate(columns, 1)}
    if found := headings.among(wanted, columns) or by_number.get(wanted.strip()):
        return found
    raise SemisupError(f'{name} has no column "{wanted}". Choose from {listed(columns, most=20)}.')


def text_of_export(values: Values) -> str | None:
    """The column that is read as the text of one of our labeled tables."""
    added = headings.last_added_columns(list(values))
    theirs = {column: cells for column, cells in values.items() if column not in added}
    try:
        return headings.last_added("text", list(values)) or guess_text("", theirs)
    except SemisupError:
        return None


def guess_text(name: str, values: Values) -> str:
    """The column called "text", or else the one that reads most like prose."""

    def promise(column: str) -> tuple[bool, float]:
        words = headings.words_of(column)
        weight: float = 4 if {*words[-1:]} & {*headings.TEXT, *headings.TEXT_LIKE} else 1
        weight = 0.1 if {*words} & {*headings.LABEL, *headings.ID} else weight
        return " ".join(words) in headings.TEXT, weight * sum(map(_prose_length, {*values[column]}))

    best = max(values, key=promise, default=None)
    if best is not None and (any(promise(best)) and not headings.names_label_or_id(best)):
        return best
    # An empty column with the right name gives the clearer message later on.
    if named := next(filter(headings.names_text, values), None):
        return named
    raise SemisupError(
        f"No column of {name} looks like text. Choose one of {listed(values)} (--text-column)."
    )


def _prose_length(cell: str) -> float:
    """A cell's length, discounted where it is a number, a code, an address or packed data."""
    if NUMERIC.fullmatch(cell):
        return 0
    coded = cell.isascii() and " " not in cell and not cell.isalpha()
    packed = cell.startswith(('[{"', '{"', '["'))
    return min(len(cell), 1000) * (0.05 if coded or packed else 1)


def _guess_id(values: Values, n_texts: int) -> str | None:
    """The id's column: of those named so, the one with most nearly a value for each document."""
    plain = [column for column in values if headings.words_of(column) == ["id"]]
    if plain and not n_texts:
        return plain[0]
    n_rows = n_texts or max(map(len, values.values()), default=0)
    shares = {c: len(set(values[c])) / (min(n_rows, len(values[c])) or 1) for c in values}
    found = [column for column in values if headings.names_id(column) and shares[column] > 0.5]
    # Without a telling name, only a first column of distinct codes, ahead of other columns.
    for column, cells in [*values.items()][:1]:
        codes = all(re.fullmatch(r"[^\W\d]*[-_#]?\d+", cell) for cell in cells)
        if codes and shares[column] >= 1 and (len(values) > 1 or len(cells) > 10):
            found = found if headings.names_other_part(column) else [column, *found]
    found = [*plain, *(c for c in found if not headings.LINKED.search(c))] or found
    return min(found, key=lambda column: abs(len(set(values[column])) - n_rows), default=None)
