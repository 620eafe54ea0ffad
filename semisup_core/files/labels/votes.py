"""Several people's answers about one document, gathered into one row."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any, TypeAlias

from semisup_core.documents import Document
from semisup_core.files.cells import as_typed
from semisup_core.files.labels.names import class_key
from semisup_core.files.table import Findings, Row
from semisup_core.wording import counted, listed

SEMISUP = "\0Semisup"
"""Stands as the annotator of a label that we exported, which any person's answer replaces."""

SHORTEST_TELLING = 20
"""The characters from which two people seldom write the same text."""
SEVERAL = "more than one class is given"


@dataclass(frozen=True, slots=True)
class Answer:
    """What one annotator said. The annotator is "" where the file doesn't name them.

    `about` is the class of a yes/no task, to which an answer with no `classes` says no. Any other
    answer with none may give an `excuse`, such as "skipped in Prodigy", or say that `none_applies`.

    Where a row may have several classes, an answer says no to all that it doesn't list, unless it
    names the ones that are `denied`. It is `partial` if our own export says so.
    """

    annotator: str
    classes: Sequence[Any] = ()
    about: str = ""
    excuse: str = ""
    none_applies: bool = False
    denied: tuple[str, ...] | None = None
    partial: bool = False

    @property
    def is_given(self) -> bool:
        return bool(self.classes or self.about or self.none_applies or self.denied)


class Answers(tuple[Answer, ...]):
    """A cell that holds everyone's answers to one question."""

    def __str__(self) -> str:
        return _joined(as_typed(name) for answer in self for name in answer.classes)


@dataclass(frozen=True, slots=True)
class Ballot(Row):
    """A row whose label waits for the count. Those of one `task` are the same document.

    An empty `task` stands alone. With None, the id and the text tell which document it is.
    """

    answers: Sequence[Answer] = ()
    task: str | None = None
    order: int = 0


Count: TypeAlias = Callable[[Row, Sequence[Answer]], Row]
"""Labels a document's row by its answers, which come in the order that they were given."""


def answers_in(files: Sequence[tuple[str, list[Row]]]) -> Iterator[Answer]:
    return (answer for _, rows in files for row in rows for answer in _answers_in(row))


def gathered(
    files: Sequence[tuple[str, list[Row]]],
    findings: Findings,
    count: Count | None = None,
    *,
    by_text: bool = False,
) -> list[Row]:
    """Return one row for each document, labeled by `count`, or else with the majority's class.

    With `by_text`, rows that each have their own id, or none, may be answers about one text.
    """
    rows = _signed_by_file(files)
    if not count and not any(isinstance(row, Ballot) for row in rows):
        return rows
    # These are one answer each, and no tool says which document they are about.
    ballots = ((at, row) for at, row in enumerate(rows) if isinstance(row, Ballot) and not row.task)
    loose = {
        at: row.answers[0]
        for at, row in ballots
        if len(row.answers) == 1 and (row.task is None or not row.answers[0].annotator)
    }
    per_class = bool(count) and all(len(a.classes) < 2 and a.denied is None for a in loose.values())
    voices: dict[int, Hashable] = {
        at: (answer.annotator, *(answer.classes if per_class else ()))
        for at, answer in loose.items()
        if answer.annotator or (per_class and answer.classes)
    }
    documents = _by_document(rows, voices, ids_decide=not count, by_text=by_text)
    if len(documents) < len(rows):
        findings.note(f"Gathered {len(rows):,} rows into {counted(len(documents), 'document')}.")
    count = count or _one_class_count(answers_in(files), findings)
    return [count(*_merged(rows, same, per_class and same[0] in voices)) for same in documents]


def answered_apart(answers: Sequence[tuple[Document, Hashable]]) -> set[str]:
    """Return the texts that are repeated because each row is one annotator's or one class's.

    Different people write the same short text, so only long ones are evidence of that.
    """
    said = [(text, voice) for text, voice in answers if isinstance(text, str)]
    n_rows, n_voices = Counter(text for text, _ in said), Counter(text for text, _ in set(said))
    apart = {text for text, n in n_rows.items() if 1 < n == n_voices[text]}
    long = {text for text, n in n_rows.items() if n > 1 and len(text) >= SHORTEST_TELLING}
    if len(apart) > max(2, len(n_rows) / 2) and not _speak_once(voice for _, voice in said):
        return set(n_rows)
    return apart & long if len(apart & long) >= max(2, 0.9 * len(long)) else set()


def _speak_once(voices: Iterable[Hashable]) -> bool:
    """Whether people mostly have one row each, as in a survey, where they wrote the texts."""
    counts = Counter(voices)
    return len(counts) > max(10, counts.total() / 2)


def _one_class_count(answers: Iterable[Answer], findings: Findings) -> Count:
    asked = Counter(answer.about for answer in answers if answer.about or answer.classes)
    # Where every task asks yes or no about one class, a no is the other class.
    is_binary = len(set(map(class_key, asked))) == 1 and all(asked)
    opposite = f"not {asked.most_common(1)[0][0]}" if is_binary else None
    return partial(_counted, opposite=opposite, findings=findings)


def _signed_by_file(files: Sequence[tuple[str, list[Row]]]) -> list[Row]:
    """All rows. Labeled files that hold the same documents are one annotator's each."""
    rows = [row for _, some in files for row in some]
    if len(files) < 2 or len({len(some) for _, some in files}) > 1:
        return rows
    first, *others = (Counter((row.id, row.text) for row in some) for _, some in files)
    is_signed = any(isinstance(row, Ballot) and row.task != "" for row in rows)
    is_labeled = any(answer.classes for answer in answers_in(files))
    if is_signed or not is_labeled or any(other != first for other in others):
        return rows
    names = [PurePosixPath(name).stem for name, _ in files]
    if len(set(names)) < len(names):
        names = [f"{name} {number}" for number, name in enumerate(names, 1)]
    named = [{a.annotator for row in some for a in _answers_in(row)} for _, some in files]
    tell_apart = sum(map(len, named)) == len(set().union(*named) - {""})

    signed: list[Row] = []
    for name, (_, some) in zip(names, files, strict=True):
        copies: Counter[Hashable] = Counter()
        for row in some:
            copies[row.id, row.text] += 1
            answers = [
                a if tell_apart or a.annotator == SEMISUP else replace(a, annotator=name)
                for a in _answers_in(row)
            ]
            task = str(copies[row.id, row.text])
            signed.append(Ballot(row.text, None, row.id, row.cells, (), answers, task))
    return signed


def _answers_in(row: Row) -> Sequence[Answer]:
    if isinstance(row, Ballot):
        return row.answers
    return [Answer("", [row.label])] if row.label else []


def _by_document(
    rows: list[Row], voices: dict[int, Hashable], *, ids_decide: bool, by_text: bool
) -> list[list[int]]:
    """The places of each document's rows. `voices` tell a document's answers apart, by place."""
    ids = [rows[at].id for at in voices if rows[at].id]
    said = [(rows[at].text, voice) for at, voice in voices.items()]
    apart = answered_apart(said) if by_text and len(set(ids)) == len(ids) else set()
    least = SHORTEST_TELLING if by_text and _speak_once(voices.values()) else 0
    signed = {a for a in voices if _answers_in(rows[a])[0].annotator and _size(rows[a]) >= least}
    documents: dict[Hashable, list[int]] = {}
    times: Counter[Hashable] = Counter()
    for place, row in enumerate(rows):
        key: Hashable = place
        if isinstance(row, Ballot) and row.task:
            key = (
                row.task,
                row.id,
                " ".join(row.text.split()) if isinstance(row.text, str) else row.text,
            )
        elif place in voices and (row.id or row.text in apart or place in signed):
            id_ = None if row.text in apart else row.id
            # Two people may have written the same, so an annotator's second copy is another row.
            times[seen := (voices[place], id_, row.text)] += 1
            # Under the same id it is a correction, unless each row may add a class.
            key = 1 if id_ and ids_decide else times[seen], id_, row.text
        documents.setdefault(key, []).append(place)
    return list(documents.values())


def _merged(table: list[Row], places: list[int], per_class: bool) -> tuple[Row, list[Answer]]:
    """A document's rows as one without a label, and their answers in order."""
    rows = [table[at] for at in places]
    first = min(rows, key=lambda row: row.id or "")
    cells = first.cells
    if len(rows) > 1:
        columns = dict.fromkeys(column for row in rows for column in row.cells)
        cells = {name: _joined(row.cells.get(name, "") for row in rows) for name in columns}
        # Of the answers' own ids one stands for the row, so that an export of it is known again.
        cells |= {c: first.cells[c] for c in cells if all(r.cells.get(c, 0) == r.id for r in rows)}
    in_order = sorted(rows, key=lambda row: row.order if isinstance(row, Ballot) else 0)
    answers = [answer for row in in_order for answer in _answers_in(row)]
    if per_class and len(rows) > 1:
        answers = [
            replace(last, classes=[c for a in answers if a.annotator == who for c in a.classes])
            for who, last in {answer.annotator: answer for answer in answers}.items()
        ]
    return Row(first.text, None, first.id, cells), answers


def _counted(row: Row, answers: Sequence[Answer], opposite: str | None, findings: Findings) -> Row:
    if opposite and any(answer.about and not answer.classes for answer in answers):
        findings.note(f"Took a rejected answer as the class {listed([opposite])}.")
        answers = [
            replace(a, classes=[opposite]) if a.about and not a.classes else a for a in answers
        ]
    choices, rejections = _choices(answers)
    label, excuse = _majority(list(choices.values()), rejections)
    if not label and (excuse := excuse or next((a.excuse for a in answers if a.excuse), "")):
        findings.unlabeled[excuse] += 1
    votes = tuple(
        (who, name)
        for who, names in choices.items()
        if isinstance(who, str) and who != SEMISUP and len(names) == 1
        for name in names.values()
    )
    return Row(row.text, label, row.id, row.cells, votes)


def _choices(answers: Sequence[Answer]) -> tuple[dict[str | int, dict[str, str]], Counter[str]]:
    """Each annotator's classes by key, and how many said no to each class. Later answers stand."""
    latest = {
        (answer.annotator or place, class_key(answer.about)): answer.classes
        for place, answer in enumerate(answers)
        if answer.classes or answer.about
    }
    choices: dict[str | int, dict[str, str]] = {}
    for (who, _), names in latest.items():
        if names:
            choices.setdefault(who, {}).update((class_key(name), name) for name in names)
    if len(choices) > 1:
        choices.pop(SEMISUP, None)
    return choices, Counter(about for (_, about), names in latest.items() if not names)


def _majority(choices: list[dict[str, str]], rejections: Counter[str]) -> tuple[str | None, str]:
    """The class that more people chose than any other, or else why there is none."""
    if not choices:
        return None, ""
    (best, most), *others = Counter(map(frozenset, choices)).most_common(2)
    if most <= max([n for _, n in others] + [rejections[key] for key in best]):
        return None, "its annotators disagree, with no majority"
    if len(best) > 1:
        return None, SEVERAL
    (key,) = best
    return next(names[key] for names in choices if key in names), ""


def _joined(cells: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(filter(None, cells)))


def _size(row: Row) -> int:
    """Return how telling a row is. Features are as telling as a long text."""
    return len(row.text) if isinstance(row.text, str) else SHORTEST_TELLING
