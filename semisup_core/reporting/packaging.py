"""From a fit to a model, with a card on its data, its accuracy and what it gives away."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from datetime import date
from importlib.metadata import version
from textwrap import fill
from typing import Any

from semisup_core.assessment.holdout import holdouts
from semisup_core.assessment.reliability import deployed, untaught_rows
from semisup_core.assessment.trials import outcome_of
from semisup_core.documents import Inputs
from semisup_core.errors import SemisupError
from semisup_core.importing.suitability import project_inputs
from semisup_core.locations import SERVING_PORT
from semisup_core.methods.neighbors import NoisyOr, without_order
from semisup_core.models.fit import Fit, teaching_positions
from semisup_core.models.model import Model, learned_inputs
from semisup_core.models.model_file import ModelParts
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.encoders.view import Encoder
from semisup_core.space.neighbours import Neighbours
from semisup_core.space.tables.numbers import Numbers
from semisup_core.space.text.tone import Tone
from semisup_core.store.events import NONE
from semisup_core.store.store import Settings
from semisup_core.wording import counted, listed

WIDTH = 78


def model_of(
    workspace: Workspace,
    fit: Fit,
    precision: float | None = None,
    min_documents: int | None = None,
) -> Model:
    """Return the model, with that of each other question that has labels enough for one.

    Given `min_documents`, it is the shareable kind.
    """
    workspace = workspace.for_question(fit.state.question.id)
    others = ((one, one.fit_if_any(fit.method.name)) for one in workspace.others())
    parts = (_parts_of(one, own, precision, min_documents) for one, own in others if own)
    return Model(_parts_of(workspace, fit, precision, min_documents)._replace(others=(*parts,)))


def _parts_of(
    workspace: Workspace, fit: Fit, precision: float | None, min_documents: int | None
) -> ModelParts:
    made, state = deployed(fit, min_documents), fit.state
    if precision is not None and (cut := made.evidence.cut(precision)).confidence is None:
        raise SemisupError(
            (f"{state.question.name}: " if state.questions[1:] else "") + cut.in_words
        )
    only_if: tuple[str, ...] = ()
    if state.earlier and state.condition != NONE:
        only_if = state.earlier.question.name, state.earlier.classes.name(state.condition)
    return ModelParts(
        fit.method.name,
        [entry.name for entry in fit.classes],
        without_order(made.fit.predictor),
        card_of(workspace, fit, precision, min_documents),
        text_columns_of(workspace),
        fit.state.multi_label,
        made.familiarity,
        made.evidence,
        precision,
        learned_inputs(_inputs_of(workspace), fit.training.space, fit.state.corpus.texts),
        state.question.name,
        state.question.text_column is not None,
        only_if,
    )


def _inputs_of(workspace: Workspace) -> Inputs:
    is_own = workspace.state().question.text_column
    return Inputs() if is_own else project_inputs(workspace.imports()) or Inputs()


def card_of(
    workspace: Workspace,
    fit: Fit,
    precision: float | None = None,
    min_documents: int | None = None,
) -> str:
    """Return a model's card as plain text, which reads as well in a terminal as on a page."""
    settings, made = workspace.settings(), deployed(fit, min_documents)
    parts = list(_records_in((made.fit.predictor, made.familiarity), set()))
    encoders = {(part.name, part.extra) for part in parts if isinstance(part, Encoder)}
    inputs, others = (
        _inputs_of(workspace),
        [one.state().question.name for one in workspace.others()],
    )
    sections = {
        "Project": f"{settings.name}, on {date.today()}, with Semisup {version('semisup')}.",
        "Question": others
        and f'"{fit.state.question.name}", which this card is about. The file also answers '
        f"{listed(others, 20)}, where they have labels enough.",
        "Method": f"{fit.method.title} ({fit.method.name}). {fit.method.summary}",
        "Data": _data(settings, fit),
        "Text": inputs.has_text and _text(text_columns_of(workspace)),
        "Columns": inputs.names and f"Each row needs {inputs.in_words}.",
        "Labels": _labels(fit),
        "Accuracy": _accuracy(made.fit),
        "Sharing": min_documents and cost_of_sharing(fit, min_documents),
        "Not sure": precision and made.evidence.cut(precision).in_words,
        "Contains": _contents(parts, min_documents),
        "Needs": "".join(
            f"The encoder {name}, which is not in this file, and Semisup's {extra} extra."
            for name, extra in encoders
        )
        or "Semisup. No network and no other file.",
    }
    return "\n".join(
        fill(str(text), WIDTH, initial_indent=f"{title:<10}", subsequent_indent=" " * 10)
        for title, text in sections.items()
        if text
    )


def text_columns_of(workspace: Workspace) -> tuple[tuple[str, ...], ...]:
    """Return each set of columns that gave the project's texts, the commonest first."""
    if column := workspace.state().question.text_column:
        return ((column,),)
    found: Counter[tuple[str, ...]] = Counter()
    for entry in workspace.imports():
        found[entry.layout.text_columns] += entry.report.read * entry.holds_examples
    return tuple(columns for columns, size in found.most_common() if columns and size)


def python_lines(file_name: str, takes_rows: bool = False) -> str:
    many, one = ["table"] * 2 if takes_rows else ['["a new text", "another"]', '["a new text"]']
    return (
        "from semisup_core import load_model\n\n"
        f'model = load_model("{file_name}")\n'
        f"model.predict({many})\n"
        f"model.predict_proba({one})  # columns: model.classes_"
    )


def curl_line(file_name: str, takes_rows: bool = False) -> str:
    body = '{"rows": [{"column": 1.5}]}' if takes_rows else '{"texts": ["a new text"]}'
    return (
        f"semisup serve {file_name}\n"
        f"curl http://127.0.0.1:{SERVING_PORT}/predict -H 'Content-Type: application/json' \\\n"
        f"  -d '{body}'"
    )


def cost_of_sharing(fit: Fit, min_documents: int) -> str:
    """Return how the shareable model differs from the full one."""
    small = deployed(fit, min_documents)
    words = ""
    if len(rows := untaught_rows(fit)):
        same = (small.fit.scores.answers[rows] == fit.scores.answers[rows]).reshape(len(rows), -1)
        share = f"{same.all(axis=1).mean():.0%} of {counted(len(rows), 'text')}"
        words = f"It gives the full model's answer for {share} that it was not taught. "
    if small.holdout is None:
        return f"{words}What sharing costs in accuracy takes random checks or a test file to tell."
    own, full = (outcome_of(each, small.holdout).estimate for each in (small.fit, fit))
    return (
        f"{words}Its {own.measure} is {own.accuracy:.1%} against the full model's "
        f"{full.accuracy:.1%}, on {own.rests_on}."
    )


def _data(settings: Settings, fit: Fit) -> str:
    training = fit.training
    return (
        f"The project had {len(training.labeled):,} labeled and {len(training.unlabeled):,} "
        f"unlabeled texts, and {counted(len(training.background), 'background passage')}. "
        f"Language: {settings.language.title()}."
    )


def _text(text_columns: tuple[tuple[str, ...], ...]) -> str:
    names = ", or else ".join(" and ".join(f'"{name}"' for name in some) for some in text_columns)
    joined = any(len(some) > 1 for some in text_columns)
    return f"From {names or 'no column'}." + (
        " Columns are joined with a line break." if joined else ""
    )


def _labels(fit: Fit) -> str:
    state = fit.state
    positions = teaching_positions(state)
    sources = Counter(map(state.how, positions.tolist()))
    sizes = state.class_sizes(positions)
    given = ", ".join(f"{n:,} {how}" for how, n in sources.most_common()) or "None"
    classes = ", ".join(f"{entry.name} ({sizes[entry.id]:,})" for entry in fit.classes)
    return f"{given}. {len(fit.classes):,} classes{state.kind.class_remark}: {classes}."


def _accuracy(fit: Fit) -> str:
    # Cross-validation is left out: on labels that the model chose, it would mislead a later reader.
    found = holdouts(fit.state, rough=False).values()
    figures = " ".join(outcome_of(fit, each).in_words for each in found)
    return figures or "Not measured: the project had no random checks and no test file."


def _contents(parts: list[Any], min_documents: int | None) -> str:
    pieces = {
        piece
        for part in parts
        if not isinstance(part, Tone)  # Its words are a published list.
        for field in fields(part)
        if _is_strings(value := getattr(part, field.name)) and field.name != "stop_words"
        for piece in value
    }
    if min_documents:
        return (
            f"The class names, and {len(pieces):,} word stems and phrases of up to three words, "
            f"each found in at least {min_documents:,} different texts. No vector of any one text, "
            "no ids and no other columns. A name or a signature that so many texts share is in it."
        )
    words = (
        f"{len(pieces):,} words, word parts, phrases or categories, as salted hashes. None can be "
        "read off, but whoever guesses one can confirm it."
    )
    if any(isinstance(part, Numbers) for part in parts):
        return (
            "The names of the classes and the columns, and the numbers of some rows or of small "
            f"groups of rows. It has {words} Guard it like the table."
        )
    has_rows = any(isinstance(part, Neighbours | NoisyOr) for part in parts)
    vectors = "a vector for each of many texts" if has_rows else "vectors of small groups of texts"
    return (
        f"The class names, and {words} It also has {vectors}, which can show what guessed words "
        "go together. No ids and no other columns. For strangers, export a shareable model."
    )


def _is_strings(value: Any) -> bool:
    return isinstance(value, tuple) and bool(value) and isinstance(value[0], str)


def _records_in(value: Any, seen: set[int]) -> Iterator[Any]:
    if is_dataclass(value) and id(value) not in seen:
        seen.add(id(value))
        yield value
        for field in fields(value):
            yield from _records_in(getattr(value, field.name), seen)
    elif isinstance(value, tuple) and not _is_strings(value):
        for item in value:
            yield from _records_in(item, seen)
