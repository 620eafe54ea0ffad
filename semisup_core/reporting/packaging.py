"""From a fit to a model, with a card on its data, its accuracy and what it gives away."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from datetime import date
from importlib.metadata import version
from textwrap import fill
from typing import Any, NamedTuple

from semisup_core.assessment.holdout import holdouts
from semisup_core.assessment.reliability import Deployed, deployed, untaught_rows
from semisup_core.assessment.statistics.estimate import Basis
from semisup_core.assessment.trials import outcome_of
from semisup_core.documents import Inputs
from semisup_core.errors import SemisupError
from semisup_core.importing.suitability import project_inputs, unheaded
from semisup_core.limits import MIN_DOCUMENTS
from semisup_core.locations import SERVING_PORT
from semisup_core.methods.neighbors import NoisyOr, without_order
from semisup_core.models.fit import Fit, teaching_positions
from semisup_core.models.lineage import Lineage
from semisup_core.models.model import Model, learned_inputs
from semisup_core.models.model_file import ModelParts
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.encoders.view import Encoder
from semisup_core.space.neighbours import Neighbours
from semisup_core.space.tables.numbers import Numbers
from semisup_core.space.text.tone import Tone
from semisup_core.store.events import NONE
from semisup_core.store.state import State
from semisup_core.store.store import Settings
from semisup_core.wording import counted, listed

WIDTH = 78
ONLY_WORDS = (
    "No vector of any one text, no ids and no other columns. A name or a signature that so many "
    "texts share is in it."
)


class Edition(NamedTuple):
    """What kind of model is wanted. Given `min_documents`, it is the shareable kind."""

    precision: float | None = None
    min_documents: int | None = None
    portable: bool = False
    """Whether it is an ONNX one, which is always shareable."""

    def applied(self, fit: Fit) -> Deployed:
        least = (self.min_documents or MIN_DOCUMENTS) if self.portable else self.min_documents
        return deployed(fit, least, self.portable)


FULL = Edition()


def model_of(workspace: Workspace, fit: Fit, edition: Edition = FULL) -> Model:
    return Model(parts_for(fits_for(workspace, fit, edition), edition))


def parts_for(fits: list[tuple[Workspace, Fit]], edition: Edition) -> ModelParts:
    own, *others = (_parts_of(*each, edition) for each in fits)
    return own._replace(others=(*others,))


def fits_for(workspace: Workspace, fit: Fit, edition: Edition) -> list[tuple[Workspace, Fit]]:
    """Return the fit, and that of each other question that has labels enough for one."""
    workspace = workspace.for_question(fit.state.question.id)
    others = ((one, one.fit_if_any(fit.method.name)) for one in _others(workspace, edition))
    return [(workspace, fit), *((one, own) for one, own in others if own)]


def _others(workspace: Workspace, edition: Edition) -> list[Workspace]:
    """Return the other questions that the file answers. An ONNX one has only one input."""
    column = workspace.state().question.text_column
    return [
        one
        for one in workspace.others()
        if not edition.portable or one.state().question.text_column == column
    ]


def _parts_of(workspace: Workspace, fit: Fit, edition: Edition) -> ModelParts:
    made, state = edition.applied(fit), fit.state
    if (
        edition.precision is not None
        and (cut := made.evidence.cut(edition.precision)).confidence is None
    ):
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
        card_of(workspace, fit, edition),
        text_columns_of(workspace),
        fit.state.multi_label,
        None if edition.portable else made.familiarity,
        made.evidence,
        edition.precision,
        learned_inputs(_inputs_of(workspace), fit.training.space, fit.state.corpus.texts),
        state.question.name,
        state.question.text_column is not None,
        only_if,
        lineage=Lineage.of(fit, is_shared=made.fit is not fit),
        unheaded=unheaded(workspace.imports()),
    )


def _inputs_of(workspace: Workspace) -> Inputs:
    is_own = workspace.state().question.text_column
    return Inputs() if is_own else project_inputs(workspace.imports()) or Inputs()


def card_of(workspace: Workspace, fit: Fit, edition: Edition = FULL) -> str:
    """Return a model's card as plain text, which reads as well in a terminal as on a page."""
    settings, made, inputs = workspace.settings(), edition.applied(fit), _inputs_of(workspace)
    parts = (
        [] if edition.portable else [*_records_in((made.fit.predictor, made.familiarity), set())]
    )
    encoders = {(part.name, part.extra) for part in parts if isinstance(part, Encoder)}
    sections = {
        "Project": f"{settings.name}, on {date.today()}, with Semisup {version('semisup')}.",
        "Question": _questions(workspace, edition),
        "Method": f"{fit.method.title} ({fit.method.name}). {fit.method.summary}",
        "Data": _data(settings, fit),
        "Text": inputs.has_text and _text(text_columns_of(workspace)),
        "Columns": inputs.names and f"Each row needs {inputs.in_words}.",
        "Labels": _labels(fit),
        "Accuracy": _accuracy(made.fit),
        "Measured": _measured_on(workspace, fit.state, edition),
        "Sharing": made.fit is not fit and cost_of_sharing(fit, edition),
        "Not sure": edition.precision and made.evidence.cut(edition.precision).in_words,
        "Contains": _contents(parts, edition),
        "Needs": "".join(
            f"The encoder {name}, which is not in this file, and Semisup's {extra} extra."
            for name, extra in encoders
        )
        or f"{'onnxruntime' if edition.portable else 'Semisup'}. No network and no other file.",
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


def onnx_lines(file_name: str) -> dict[str, str]:
    """Return the lines that run an ONNX file, by language."""
    return {
        "Python": "import onnxruntime  # pip install onnxruntime\n\n"
        f'session = onnxruntime.InferenceSession("{file_name}")\n'
        'texts = ["a new text", "another"]\n'
        'labels, probabilities = session.run(["label", "probabilities"], {"text": texts})\n'
        "print(labels)",
        "JavaScript": 'import * as ort from "onnxruntime-web"; // npm install onnxruntime-web\n\n'
        f'const session = await ort.InferenceSession.create("./{file_name}");\n'
        'const text = new ort.Tensor("string", ["a new text", "another"]);\n'
        "const { label, probabilities } = await session.run({ text });\n"
        "console.log(label.data);",
    }


def curl_line(file_name: str, takes_rows: bool = False) -> str:
    body = '{"rows": [{"column": 1.5}]}' if takes_rows else '{"texts": ["a new text"]}'
    return (
        f"semisup serve {file_name}\n"
        f"curl http://127.0.0.1:{SERVING_PORT}/predict -H 'Content-Type: application/json' \\\n"
        f"  -d '{body}'"
    )


def cost_of_sharing(fit: Fit, edition: Edition) -> str:
    """Return how the shareable model differs from the full one."""
    small = edition.applied(fit)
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


def _questions(workspace: Workspace, edition: Edition) -> str:
    inside = [one.state().question.name for one in _others(workspace, edition)]
    rest = [name for one in workspace.others() if (name := one.state().question.name) not in inside]
    sentences = [
        (inside or rest) and f'"{workspace.state().question.name}", which this card is about.',
        inside and f"The file also answers {listed(inside, 20)}, where they have labels enough.",
        rest and f"For {listed(rest, 20)}, which read other columns, export files of their own.",
    ]
    return " ".join(map(str, filter(None, sentences)))


def _measured_on(workspace: Workspace, state: State, edition: Edition) -> str:
    """Return which of the project's files the accuracy speaks for."""
    found, imports, sentences = holdouts(state, rough=False), workspace.imports(), []
    if Basis.CHECKS in found:
        piles = [one for one in imports if one.holds_examples]
        last = state.corpus.batches[state.checks.population].max()
        later = [one for one in piles if one.step > last and one.report.added]
        drawn = listed(dict.fromkeys(one.name for one in piles if one.step <= last))
        rest = f", and not from {listed(one.name for one in later)}" if later else ""
        sentences.append(f"The checks were drawn from {drawn}{rest}.")
    if Basis.TEST in found:
        names = dict.fromkeys(one.name for one in imports if one.role == "test")
        sentences.append(f"The test rows are from {listed(names)}.")
    how = " The figures come from running the ONNX graph." if edition.portable else ""
    return " ".join(sentences) and f"{' '.join(sentences)}{how} Later data may differ."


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


def _contents(parts: list[Any], edition: Edition) -> str:
    if edition.portable:
        return (
            "The class names, and the words and pairs of words that are each in at least "
            f"{edition.min_documents or MIN_DOCUMENTS:,} different texts. {ONLY_WORDS}"
        )
    pieces = {
        piece
        for part in parts
        if not isinstance(part, Tone)  # Its words are a published list.
        for field in fields(part)
        if _is_strings(value := getattr(part, field.name)) and field.name != "stop_words"
        for piece in value
    }
    if min_documents := edition.min_documents:
        return (
            f"The class names, and {len(pieces):,} word stems and phrases of up to three words, "
            f"each found in at least {min_documents:,} different texts. {ONLY_WORDS}"
        )
    words = (
        f"{len(pieces):,} words, word parts, phrases or categories, as salted hashes. So are "
        "the labeled rows. None can be read off, but whoever guesses one can confirm it."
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
