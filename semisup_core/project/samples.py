"""The samples that open in one click, each with an answer key for its unlabeled texts."""

import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from semisup_core.documents import text_of
from semisup_core.errors import SemisupError, why_download_failed
from semisup_core.files.reading import read_table
from semisup_core.files.table import GUESS, ReadOptions, Row, Table
from semisup_core.inputs import table_of
from semisup_core.locations import APP_FOLDER
from semisup_core.project.commands import Commands
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.encoding import text_key
from semisup_core.store.events import Answer
from semisup_core.store.questions import Question

ANSWERS = "answers"
NEWSGROUP_LABELS_PER_CLASS = 5
SURVEY_LABELS = 30
SURVEY = {
    "visit": ReadOptions(("visit",), "visit_label"),
    "liked": ReadOptions(("liked",), "liked_label"),
    "change": ReadOptions(("change",), "change_labels", label_separator="|"),
}
_preparing = Lock()


@dataclass(frozen=True)
class Sample:
    title: str
    summary: str
    credit: str
    example: str
    """A text worth explaining, or nothing."""
    load: Callable[[], dict[str, Table]]
    """A table for each role, and the answer key."""
    questions: Mapping[str, ReadOptions] = field(default_factory=dict)
    """For several questions, how to read each one's texts and classes from the answer key."""
    needs_download: bool = False


def _read(sample: str, *parts: str, options: ReadOptions = GUESS) -> dict[str, Table]:
    folder = APP_FOLDER / "sample_data" / sample
    return {part: read_table(folder / f"{part}.csv", options) for part in (*parts, "test", ANSWERS)}


@cache
def _veterinary() -> dict[str, Table]:
    return _read("veterinary", "labeled", "unlabeled", "background")


@cache
def _hotel() -> dict[str, Table]:
    tables = _read("hotel", "labeled", options=ReadOptions(label_separator="|"))
    texts = [text_of(row.text) for row in tables[ANSWERS].rows]
    return {**tables, "unlabeled": table_of("unlabeled comments", texts)}


@cache
def _generated(name: str) -> dict[str, Table]:
    tables = _read(name, "labeled")
    key = tables[ANSWERS]
    columns = key.layout.inputs.names
    rows = [Row(row.text, None, None, {c: row.cells[c] for c in columns}) for row in key.rows]
    layout = replace(key.layout, label_column=None, label_columns=())
    return {**tables, "unlabeled": Table("unlabeled rows", columns, rows, layout=layout)}


@cache
def _survey() -> dict[str, Table]:
    path = APP_FOLDER / "sample_data" / "survey" / "survey.csv"
    return {"unlabeled": read_table(path, ReadOptions(("visit",), ""))}


@cache
def _newsgroups() -> dict[str, Table]:
    from sklearn.datasets import fetch_20newsgroups

    def posts(subset: str) -> list[tuple[str, str]]:
        # Headers name the group, which would give the answer away.
        fetched = fetch_20newsgroups(subset=subset, remove=("headers", "footers"), n_retries=0)
        names = [fetched.target_names[target] for target in fetched.target]
        return [post for post in zip(fetched.data, names, strict=True) if post[0].strip()]

    try:
        pool, test = posts("train"), posts("test")[:2000]
    except (OSError, EOFError) as error:
        raise SemisupError(
            f"20 Newsgroups (14 MB) could not be downloaded. {why_download_failed(error)} "
            "The veterinary sample needs no download."
        ) from error
    groups = sorted({name for _, name in pool})
    labeled = [
        post
        for group in groups
        for post in [post for post in pool if post[1] == group][:NEWSGROUP_LABELS_PER_CLASS]
    ]
    given = set(labeled)
    rest = [post for post in pool if post not in given]
    tables = {
        part: table_of(f"{part} posts", [text for text, _ in chosen], [name for _, name in chosen])
        for part, chosen in (("labeled", labeled), ("test", test), (ANSWERS, rest))
    }
    return {**tables, "unlabeled": table_of("unlabeled posts", [text for text, _ in rest])}


SAMPLES = {
    "veterinary": Sample(
        "Veterinary page titles",
        "Short titles about seven kinds of animal, with background passages. It was constructed "
        "to show how background text carries “british mule” over to “donkey”.",
        "Model-written and model-labelled.",
        "british mule",
        _veterinary,
    ),
    "hotel": Sample(
        "Hotel comments",
        "Guests' comments, each about any number of seven subjects. It shows a project with "
        "several classes for one document.",
        "Put together at random from model-written and model-labelled remarks.",
        "The shower was cold and the bar next door kept us awake.",
        _hotel,
    ),
    "survey": Sample(
        "Library survey",
        "Three open questions to 300 visitors, with a weight. It shows several questions in one "
        "reading, cross-tables and slides.",
        "Put together at random from model-written and model-labelled remarks.",
        "",
        _survey,
        SURVEY,
    ),
    "heartbeats": Sample(
        "Heartbeats",
        "Four kinds of beat, each a series of 60 numbers.",
        "Generated by a script. They come from no patient.",
        "",
        partial(_generated, "heartbeats"),
    ),
    "dna": Sample(
        "DNA",
        "Sequences of 60 bases, with a donor site, an acceptor site or neither.",
        "Generated by a script. They come from no organism.",
        "",
        partial(_generated, "dna"),
    ),
    "newsgroups": Sample(
        "20 Newsgroups",
        "11,000 real posts to 20 discussion groups, five of each labeled. Needs a 14 MB download.",
        "Collected by Ken Lang (1995) and fetched through scikit-learn. "
        "A post's label is the group that its author sent it to.",
        "the goalie was pulled in the third period",
        _newsgroups,
        needs_download=True,
    ),
}


def sample_named(name: str) -> Sample:
    if name not in SAMPLES:
        raise SemisupError(f"There is no sample {name!r}. Choose one of: {', '.join(SAMPLES)}.")
    return SAMPLES[name]


def shipped_cache(name: str) -> Path:
    """Return the folder of a sample's finished maps, which `make_layouts.py` writes."""
    return APP_FOLDER / "sample_data" / name / "cache"


def fill_with_sample(workspace: Workspace, name: str) -> None:
    for layout in shipped_cache(name).rglob("*.zip"):
        target = workspace.results.cache.folder / layout.relative_to(shipped_cache(name))
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(layout, target)
    for role, table in sample_named(name).load().items():
        if role != ANSWERS:
            Commands(workspace).add(table, role, switch=True)
    for at, (column, reading) in enumerate(SAMPLES[name].questions.items()):
        commands = Commands(workspace)
        if at:
            new = Question(0, column, column)
            added = commands.add_question(new, multi_label=reading.asks_multi_label)
            commands = Commands(workspace.for_question(added))
        else:
            commands.rename_question(column)
            commands.change_settings(weight="weight")
        corpus, key = commands.workspace.state().corpus, answer_key(name)
        first = zip(corpus.ids[:SURVEY_LABELS].tolist(), corpus.text_keys, strict=False)
        commands.label_each({document_id: key[text] for document_id, text in first})


def prepared_sample(name: str) -> Workspace:
    """Return a sample with its spaces built, which this process shares and never changes."""
    with _preparing:
        return _prepared(name)[0]


@cache
def _prepared(name: str) -> tuple[Workspace, TemporaryDirectory[str]]:
    scratch = TemporaryDirectory(prefix="semisup-sample-", ignore_cleanup_errors=True)
    fill_with_sample(workspace := Workspace.create(Path(scratch.name), sample=name), name)
    for question in workspace.in_use():
        corpus = question.state().corpus
        question.space(corpus)
        question.space(corpus, with_background=not corpus.passages)
    return workspace, scratch


@cache
def answer_key(name: str) -> dict[int, Answer]:
    """Return the answer for each of a sample's unlabeled texts, by text key."""
    sample, path = sample_named(name), APP_FOLDER / "sample_data" / name / f"{ANSWERS}.csv"
    tables = [read_table(path, reading) for reading in sample.questions.values()]
    keys = map(answer_key_of, tables or [sample.load()[ANSWERS]])
    return {text: answer for key in keys for text, answer in key.items()}


def answer_key_of(table: Table) -> dict[int, Answer]:
    """Return the class or classes of each of a table's labeled texts, by text key."""
    return {
        text_key(row.text): row.label or row.labels for row in table.rows if row.names is not None
    }
