"""The samples that open in one click, each with an answer key for its unlabeled texts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from semisup_core.downloads import why_download_failed
from semisup_core.errors import SemisupError
from semisup_core.files.reading import read_table
from semisup_core.files.table import ReadOptions, Table
from semisup_core.inputs import table_of
from semisup_core.locations import APP_FOLDER
from semisup_core.project.annotator import answer_key_of
from semisup_core.project.commands import Answer, Commands
from semisup_core.runtime.workspace import Workspace

ANSWERS = "answers"
NEWSGROUP_LABELS_PER_CLASS = 5


@dataclass(frozen=True)
class Sample:
    title: str
    summary: str
    credit: str
    example: str
    """A text worth explaining."""
    load: Callable[[], dict[str, Table]]
    """A table for each role, and the answer key."""


@cache
def _veterinary() -> dict[str, Table]:
    folder = APP_FOLDER / "sample_data" / "veterinary"
    parts = ("labeled", "unlabeled", "background", "test", ANSWERS)
    return {part: read_table(folder / f"{part}.csv") for part in parts}


@cache
def _hotel() -> dict[str, Table]:
    folder, options = APP_FOLDER / "sample_data" / "hotel", ReadOptions(label_separator="|")
    tables = {
        part: read_table(folder / f"{part}.csv", options) for part in ("labeled", "test", ANSWERS)
    }
    return {
        **tables,
        "unlabeled": table_of("unlabeled comments", [row.text for row in tables[ANSWERS].rows]),
    }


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
    "newsgroups": Sample(
        "20 Newsgroups",
        "11,000 real posts to 20 discussion groups, five of each labeled. Needs a 14 MB download.",
        "Collected by Ken Lang (1995) and fetched through scikit-learn. "
        "A post's label is the group that its author sent it to.",
        "the goalie was pulled in the third period",
        _newsgroups,
    ),
}


def sample_named(name: str) -> Sample:
    if name not in SAMPLES:
        raise SemisupError(f"There is no sample {name!r}. Choose one of: {', '.join(SAMPLES)}.")
    return SAMPLES[name]


def fill_with_sample(workspace: Workspace, name: str) -> None:
    for role, table in sample_named(name).load().items():
        if role != ANSWERS:
            Commands(workspace).add(table, role, switch=True)


@cache
def answer_key(name: str) -> dict[int, Answer]:
    """Return the answer for each of a sample's unlabeled texts, by text key."""
    return answer_key_of(sample_named(name).load()[ANSWERS])
