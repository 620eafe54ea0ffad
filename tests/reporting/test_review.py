import pytest
import rispy

from semisup_core import Project, SemisupError
from semisup_core.files.columns.citation import Citation
from semisup_core.files.reading import read_table
from semisup_core.files.table import Upload
from semisup_core.labeling.finding.references import originals_of
from semisup_core.project.commands import Commands
from semisup_core.reporting.review import review_of

TITLE = "Zinc therapy for tumour growth in men: a randomised trial"
PAPER = Citation(
    TITLE, "We gave zinc to forty patients.", "2019", "J Hepatol", "10.1000/A", "Li, B."
)

RIS = """TY  - JOUR
TI  - Zinc for Wilson disease, a randomised trial
AU  - Müller, A.
AU  - Li, B.
PY  - 2019
T2  - Liver
N1  - From Scopus
ER  -

TY  - CONF
TI  - Copper in the drinking water of Saxony
AB  - We measured copper.
DO  - 10.1000/water
ER  -

TY  - JOUR
TI  - A history of chelation
ER  -
"""
PUBMED = """PMID- 11
TI  - Zinc for Wilson disease: a randomized trial.
AB  - We gave zinc
      to forty patients.
DP  - 2019 Mar
FAU - Müller, Anna
FAU - Li, Bo
JT  - Liver
LID - S0001 [pii]
LID - 10.1000/zinc [doi]

PMID- 12
TI  - [Kupfer im Trinkwasser]
AID - 10.1000/WATER [doi]
"""


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        (Citation("[Translated]", doi="10.1000/a"), True),
        (Citation("Zinc therapy", PAPER.abstract, doi="10.1000/a"), True),
        (Citation("Another talk in the supplement", doi="10.1000/a"), False),
        (Citation("Another talk", "We gave copper to ten patients.", doi="10.1000/a"), False),
        (Citation(TITLE, "[No abstract available]", journal="Journal of Hepatology"), True),
        (Citation(TITLE, journal="Ceska Gynekol"), False),
        (Citation(TITLE, authors="Bo Li; Anna Müller"), True),
        (Citation(TITLE, year="2019", authors="Novak, B."), False),
        (Citation(TITLE, "To forty patients we gave no zinc.", "2019"), False),
        (Citation(TITLE.upper() + ". [Review] [45 refs]"), True),
        (Citation("<i>Zínc</i> therapy for tumor growth in men - a randomized trial"), True),
        (Citation(TITLE, year="2020"), True),
        (Citation(TITLE, year="2015"), False),
        (Citation(TITLE, doi="10.1000/b"), False),
        (Citation(TITLE, "An unrelated account of something else."), False),
        (Citation(TITLE.replace("men", "women"), PAPER.abstract), False),
        (Citation(f"{TITLE} II", PAPER.abstract), False),
    ],
)
def test_which_references_are_one_paper(other, is_same):
    assert originals_of([PAPER, other]) == [0, 0 if is_same else 1]


def test_a_short_title_or_a_chain_joins_nothing():
    assert originals_of([Citation("Editorial"), Citation("Editorial")]) == [0, 1]
    assert originals_of([PAPER, Citation(TITLE), Citation(TITLE, doi="10.1000/b")]) == [0, 0, 2]
    assert originals_of([PAPER, Citation(TITLE, doi="10.1000/b"), Citation(TITLE)]) == [0, 1, 2]


@pytest.fixture
def review(tmp_path):
    project = Project.create(tmp_path / "p")
    workspace = project._workspace
    for name, text in (("scopus.ris", RIS), ("pubmed.nbib", PUBMED)):
        Commands(workspace).add(read_table(Upload(name, text.encode())), "unlabeled")
    project.describe("include", "zinc")
    assert sorted(project.suggest(9, find="include")) == [2, 3, 4]  # The copies with an abstract.
    project.label(4, "include")
    project.label(5, "exclude")
    return review_of(workspace, workspace.state())


def test_the_counts_and_the_sentence(review):
    assert list(review.counts.values()) == [5, 2, 0, 1, 2, 1, 1]
    assert review.methods.startswith("Of 5 records, we removed 2 duplicates, screened 2")
    assert review.methods.endswith("has not yet been met.")
    assert len(review.duplicates) == 2


def test_each_reference_goes_out_once_with_its_decision(review, tmp_path):
    review.write_ris(path := tmp_path / "out.ris")
    water, history, zinc = rispy.load(path, encoding="utf-8")
    assert (water["type_of_reference"], water["notes"]) == ("CONF", ["ASReview_irrelevant"])
    assert history["notes"] == ["ASReview_not_seen"]
    assert zinc == {
        "type_of_reference": "JOUR",
        "title": "Zinc for Wilson disease: a randomized trial.",
        "abstract": "We gave zinc to forty patients.",
        "authors": ["Müller, Anna", "Li, Bo"],
        "accession_number": "11",
        "year": "2019",
        "secondary_title": "Liver",
        "doi": "10.1000/zinc",
        "keywords": ["Semisup: included"],
        "notes": ["ASReview_relevant"],
    }
    assert [row.label for row in read_table(path).rows] == ["irrelevant", None, "relevant"]


def test_a_script_gets_the_same_decisions(review, tmp_path):
    review.write_ris(first := tmp_path / "first.ris")
    Project.open(tmp_path / "p").export(second := tmp_path / "second.ris")
    assert second.read_bytes() == first.read_bytes()
    with pytest.raises(SemisupError, match="Find one first"):
        Project.create(tmp_path / "empty").export(second)


def test_an_earlier_decision_is_replaced(review, tmp_path):
    review.write_ris(first := tmp_path / "first.ris")
    project = Project.create(tmp_path / "again")
    workspace = project._workspace
    Commands(workspace).add(read_table(first), "labeled")
    project.label(1, "relevant")
    again = review_of(workspace, state := workspace.state(), state.classes.id_of("relevant"))
    again.write_ris(second := tmp_path / "second.ris")
    water = rispy.load(second, encoding="utf-8")[0]
    assert (water["notes"], water["keywords"]) == (["ASReview_relevant"], ["Semisup: included"])


def test_a_merge_can_be_undone_and_made_again(review, tmp_path):
    project, commands = Project(review.workspace), Commands(review.workspace)
    uid = commands.keep_apart(1)
    assert sorted(project.suggest(9, find="include")) == [1, 3]
    project.export(path := tmp_path / "out.ris")
    assert len(rispy.load(path, encoding="utf-8")) == 4
    commands.undo(uid)
    assert project.suggest(9, find="include") == [3]


def test_the_notes_on_a_reference_and_its_duplicate_go_out_with_it(review, tmp_path):
    project = Project(review.workspace)
    project.note(4, "Small trial.")
    project.note(1, "Ask the authors.")
    project.export(path := tmp_path / "out.ris")
    notes = rispy.load(path, encoding="utf-8")[-1]["notes"]
    assert notes[0] == "Screener's note: Small trial. Ask the authors."


def test_a_maybe_is_screened_and_neither_excluded_nor_unread(review):
    Project(workspace := review.workspace).label(3, "Maybe")
    review = review_of(workspace, workspace.state(), review.goal.class_id)
    assert list(review.counts.values()) == [5, 2, 0, 0, 3, 1, 1, 1]
    assert "Another 1 remained undecided." in review.methods
