"""Several questions on one corpus, through the public surface."""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from fastapi.testclient import TestClient
from onnxruntime import InferenceSession

from semisup_core import Project, SemisupError, load_model
from semisup_core.cli import semisup
from semisup_core.labeling.queue import Mode
from semisup_core.models.model import read_any_model
from semisup_core.project.commands import Commands
from semisup_core.project.desk import desk_reply
from semisup_core.project.library import Library
from semisup_core.reporting.quotes import quotes_of
from semisup_core.serving.model_server import model_app

N = 120
MOODS = {"angry": "furious disgrace awful shame", "calm": "kindly thanks please regards"}


class Stream:
    """Rows that can be read only once, though it is no iterator."""

    def __init__(self, rows):
        self.rows = iter(rows)

    def __iter__(self):
        return self.rows


@pytest.fixture
def survey(tickets):
    """Each row has a topic and a mood. Every fourth has no wish, and the last has only a wish."""
    texts, topics = tickets(N)
    moods = np.random.default_rng(0).choice([*MOODS], N)
    wishes, wished = tickets(N + 1, seed=1)
    has_wish = np.arange(N) % 4 > 0
    return pd.DataFrame(
        {
            "text": [f"{text} {MOODS[mood]}" for text, mood in zip(texts, moods, strict=True)],
            "wish": np.where(has_wish, wishes[1:], ""),
            "topic": topics,
            "mood": moods,
            "wished": np.where(has_wish, wished[1:], ""),
            "weight": np.where(moods == "angry", 3, 1),
        },
        index=range(1, N + 1),
    ).assign(text=lambda frame: frame["text"].mask(frame.index == N, ""))


@pytest.fixture
def project(tmp_path, survey):
    project = Project.create(tmp_path / "survey")
    project.add(survey[["text", "wish", "weight"]], text_column="text")
    return project


def read(question, truth, ids):
    question.label_many({id_: truth[id_] for id_ in ids})


def run(*arguments):
    return CliRunner().invoke(semisup, [*map(str, arguments)], catch_exceptions=False)


def test_questions_share_the_space_the_checks_the_table_and_the_model(project, survey, tmp_path):
    mood, wish = project.question("mood"), project.question("wishes", text_column="Wish")
    read(project, survey["topic"], range(1, 13))
    read(mood, survey["mood"], range(1, 31))
    read(wish, survey["wished"], [2, 3, 4, 6, 7, 8, N])
    assert project.suggest_checks(5) == mood.suggest_checks(5)
    spaces = [one._workspace.fit("auto").training.space for one in (project, mood, wish)]
    assert spaces[0] is spaces[1] is not spaces[2]
    assert Project.open(project.path).questions() == ["label", "mood", "wishes"]

    table, expected = project.table(), survey.replace("", None)
    assert (table["final_label"] == survey["topic"]).mean() > 0.9
    assert (table["mood_final_label"] == survey["mood"]).mean() > 0.9
    assert (table["wishes_final_label"].fillna("") == survey["wished"]).mean() > 0.9
    assert table["wishes_final_label"].isna().equals(survey["wish"] == "")
    own = wish.table()
    assert own["final_label"].equals(table["wishes_final_label"]) and own["text"].equals(
        table["text"]
    )

    project.export(path := tmp_path / "all.semisup")
    answers = load_model(path).predict_all(expected[["text", "wish"]])
    for name, column in {"label": "", "mood": "mood_", "wishes": "wishes_"}.items():
        predicted = table[f"{column}predicted_label"].fillna("")
        assert [one or "" for one in answers[name]] == predicted.tolist()
    streamed = load_model(path).predict_all(Stream(expected[["text", "wish"]].to_dict("records")))
    assert streamed["wishes"].tolist() == answers["wishes"].tolist()
    survey[["text", "wish"]].to_csv(tmp_path / "in.csv", index=False)
    run("predict", path, tmp_path / "in.csv", "--out", tmp_path / "out.parquet")
    written = pd.read_parquet(tmp_path / "out.parquet")
    assert written["wishes_predicted_label"].tolist() == table["wishes_predicted_label"].tolist()
    client = TestClient(model_app(path), base_url="http://127.0.0.1")
    (reply,) = client.post("/predict", json={"texts": [survey["text"][1]]}).json()["predictions"]
    assert reply["questions"]["mood"]["label"] == survey["mood"][1]
    assert reply["questions"]["wishes"] == {"label": None, "confidence": None, "reason": "no text"}


def test_a_file_fills_every_question_and_its_blanks_can_be_checks(tmp_path, survey):
    project = Project.create(tmp_path / "p")
    mood, wish = project.question("Mood"), project.question("wished", True, "wish")
    survey.loc[11:, "mood"] = ""
    project.add(survey, "labeled", text_column="text", label_column="topic")
    assert mood.labels() == survey["mood"].head(10).to_dict()
    assert wish.labels() == {id_: [one] for id_, one in survey["wished"].items() if one}
    assert project.suggest_checks(5) == [] and len(mood.suggest_checks(200)) == N - 11

    project.export(path := tmp_path / "out.csv")
    edited = pd.read_csv(path, dtype=str)
    edited.loc[20, "Mood_label"] = "bored"
    edited.to_csv(path, index=False)
    project.add(path, "labeled")
    assert mood.labels() == survey["mood"].head(10).to_dict() | {21: "bored"}
    assert list(project.table().columns) == list(edited.columns)


def test_a_question_is_asked_only_after_its_answer(project, survey):
    mood = project.question("mood")
    read(mood, survey["mood"], range(1, 31))
    reason = project.question("reason", only_if=("mood", "angry"))
    angry = survey.index[mood.table()["final_label"] == "angry"]
    assert {*reason.suggest(10)} <= {*angry}
    read(reason, survey["topic"], angry[:12])
    assert {*reason.suggest(30)} <= {*angry}
    table = reason.table()
    assert table.index[table["final_label"].notna()].equals(angry)
    assert reason.shares()["rows"][0] == len(angry)
    answers = mood.train().predict_all(survey["text"].head(-1))
    assert [one is not None for one in answers["reason"]] == [*(answers["mood"] == "angry")]

    while batch := reason.suggest(40, finish=0.9):
        read(mood, survey["mood"], batch)
        read(reason, survey["topic"], [id_ for id_ in batch if survey["mood"][id_] == "angry"])
    assert reason.progress(0.9).reached


def test_the_model_of_a_later_question_answers_only_where_it_is_asked(project, survey, tmp_path):
    texts, is_angry = survey["text"].head(-1), survey["mood"].head(-1) == "angry"
    read(project.question("mood"), survey["mood"], texts.index)
    reason = project.question("reason", only_if=("mood", "angry"))
    read(reason, survey["topic"], texts.index[is_angry][:12])
    reason.export(path := tmp_path / "reason.semisup")
    reason.export(portable := tmp_path / "reason.onnx")
    texts.to_csv(tmp_path / "in.csv", index=False)
    run("predict", path, tmp_path / "in.csv", "--out", tmp_path / "out.parquet")
    written = pd.read_parquet(tmp_path / "out.parquet")
    client = TestClient(model_app(path), base_url="http://127.0.0.1")
    served = client.post("/predict", json={"texts": [*texts]}).json()["predictions"]
    for answers in (
        load_model(path).predict(iter(texts)),
        load_model(path).predict_all(texts)["reason"],
        written["predicted_label"].notna(),
        written["confidence"].notna(),
        [one["label"] for one in served],
        [one.get("reason") != "not asked" for one in served],
        InferenceSession(portable).run(["label"], {"text": [*texts]})[0],
    ):
        assert [*map(bool, answers)] == [*is_angry]
    assert read_any_model(portable).question == "reason"


def test_a_shared_codebook_is_edited_once(project, survey):
    project.label(1, "billing")
    wish = project.question("wishes", text_column="wish", classes_of="label")
    wish.label_many({2: "billing", 3: "login"})
    wish.rename_class("billing", "money")
    assert (project.labels(), wish.labels()) == ({1: "money"}, {2: "money", 3: "login"})
    assert (
        project.codebook()["name"].tolist()
        == wish.codebook()["name"].tolist()
        == ["login", "money"]
    )


def test_checks_that_another_question_drew_are_no_sample_until_the_gaps_are_filled(project, survey):
    wish = project.question("wishes", text_column="wish")
    read(project, survey["topic"], [1, 2, 3])
    read(project, survey["topic"], [id_ for id_ in wish.suggest_checks(40) if id_ != N])
    assert len(project._workspace.state().checks.answered) < 20
    read(project, survey["topic"], project.suggest_checks(20))
    assert project.estimate().n > 50


def test_a_question_keeps_its_kind_and_a_command_names_it(project, survey):
    read(project.question("mood"), survey["mood"], range(1, 9))
    assert project.question("MOOD").labels() == survey["mood"].head(8).to_dict()
    for changed in ({"multi_label": True}, {"text_column": "wish"}):
        with pytest.raises(SemisupError, match="already a question"):
            project.question("mood", **changed)
    printed = json.loads(run("shares", project.path, "--question", "mood", "--json").stdout)
    assert {row["label"] for row in printed["shares"]} == {*MOODS}
    assert '"label" and "mood"' in run("shares", project.path, "--question=why").stderr.replace(
        '", "', '" and "'
    )
    assert set(project.train().classes_) == {*MOODS}  # The first question was never used.


def test_the_desk_gives_a_card_the_questions_that_its_text_awaits(project, survey):
    project.label_many({1: "billing", 2: "delivery"})
    mood = project.question("mood")
    mood.label_many({3: "calm", 4: "angry"})
    project.question("reason", only_if=("mood", "angry"))
    project.question("wishes", text_column="wish")
    message = {"tab": "a", "holding": [], "has_text": []}
    library = Library(project.path.parent)
    for one in library.open("survey").in_use():
        one.workspace.space(one.state().corpus)
    reply = desk_reply(library, "survey", Mode.TEACH, message)
    turns = {card["id"]: card["turns"] for card in reply["documents"]}
    asked = {id_: [(one["question"], "after" in one) for one in turns[id_]] for id_ in (3, 4, 5)}
    assert asked[3] == [(1, False), (4, False)]
    assert asked[4] == [(1, False), (3, False), (4, False)]
    assert asked[5] == [(1, False), (2, False), (3, True)]
    assert turns[3][1]["text"] == survey["wish"][3]


@pytest.mark.parametrize("by", [None, "mood", "weight"])
def test_the_weighted_shares_of_a_table_that_is_all_read_are_its_sums(project, survey, by):
    survey = survey.head(-1)
    read(project, survey["topic"], survey.index)
    read(project.question("mood"), survey["mood"], survey.index)
    found = project.shares(by, weight="weight")
    groups = survey[by].astype(str) if by else pd.Series("", survey.index)
    sums = survey.groupby([groups, "topic"])["weight"].sum()
    for row in found.itertuples():
        group = getattr(row, "group", "")
        assert [row.share, row.low, row.high] == pytest.approx(
            [sums[group, row.label] / sums[group].sum()] * 3, abs=1e-4
        )
    wider = project.shares(by, weight="weight", sampling=True)
    assert (wider["high"] - wider["low"] > 0.1).all() and "sampling" in wider.attrs["caption"]


@pytest.mark.parametrize(
    ("cell", "fault"), [("", "missing"), ("-1", "negative"), ("x", "no number")]
)
def test_a_weight_that_cannot_be_used_is_named(tmp_path, cell, fault):
    project = Project.create(tmp_path / "p")
    frame = pd.DataFrame({"text": ["my bill", "my parcel", "a bill"], "w": ["1", "2,5", cell]})
    project.add(frame, "labeled", ["a", "b", None])
    with pytest.raises(SemisupError, match=f"is {fault} in row 3"):
        project.shares(weight="w")


def test_a_pinned_quote_shows_its_entities_and_follows_a_merge(project):
    (id_,) = project.add(["Fish &amp; chips"])
    project.label_many({id_: "food", 1: "meals"})
    Commands(project._workspace).quote(id_, 0)
    project.rename_class("food", "meals")
    assert quotes_of(project._workspace.state()) == {1: ["Fish & chips"]}


@pytest.mark.parametrize("left", ["label", "mood", "wishes"])
@pytest.mark.parametrize("back", ["label", "mood", "wishes"])
def test_corrections_go_back_to_their_own_questions(project, survey, tmp_path, left, back):
    asked = {"label": project, "mood": project.question("mood")}
    asked["wishes"] = project.question("wishes", text_column="wish")
    for question, truth in zip(asked.values(), ["topic", "mood", "wished"], strict=True):
        read(question, survey[truth], [2, 3, 4, 6, 7, 8])
    before = {name: question.labels() for name, question in asked.items()}
    asked[left].export(path := tmp_path / "all.csv", method="naive-bayes")
    table = pd.read_csv(path)
    for name in asked:
        prefix = "" if name == left else f"{name}_"
        table.loc[21, f"{prefix}label"] = table.loc[22, f"{prefix}final_label"] = f"new {name}"
    table.to_csv(path, index=False)
    asked[back].add(path, "labeled")
    for name, question in asked.items():
        assert question.labels() == before[name] | dict.fromkeys([22, 23], f"new {name}")


def test_a_table_corrects_another_questions_own_labels_but_not_later_ones(
    project, survey, tmp_path
):
    mood = project.question("mood")
    read(project, survey["topic"], range(1, 9))
    mood.label_many({1: "calm", 2: "calm", 3: "angry", 4: "angry"})
    project.export(path := tmp_path / "all.csv", method="naive-bayes")
    mood.label(4, "later")
    table = pd.read_csv(path)
    table.loc[0, "mood_label"] = table.loc[1, "mood_final_label"] = "angry"
    for last in ("angry", "calm"):  # The second time, the project has all its rows already.
        table.loc[2, "mood_label"] = last
        table.to_csv(path, index=False)
        project.add(path, "labeled")
        assert mood.labels() == {1: "angry", 2: "angry", 3: last, 4: "later"}


@pytest.mark.parametrize("shape", ["separated", "list", "repeated", "indicators"])
@pytest.mark.parametrize("prefix", ["", "tags_"])
def test_a_final_label_of_several_classes_is_corrected(project, survey, tmp_path, shape, prefix):
    tags = project.question("tags", multi_label=True)
    read(project, survey["topic"], range(1, 9))
    tags.label_many({id_: [survey["mood"][id_]] for id_ in range(3, 12)} | {1: ["calm"]})
    tags.label(2, ["angry", "calm"])
    tags.label_in_bulk([30], "calm")
    before = tags.labels()
    (project if prefix else tags).export(path := tmp_path / "all.csv", shape=shape)
    table = pd.read_csv(path, dtype=str)
    final = [column for column in table if column.startswith(f"{prefix}final_label")]
    table.loc[[0, 20], final] = table.loc[1, final].to_numpy()
    table.to_csv(path, index=False)
    project.add(path, "labeled")
    assert tags.labels() == before | {1: ["angry", "calm"], 21: ["angry", "calm"]}


def test_shares_by_the_question_itself_say_so(project, survey):
    read(mood := project.question("mood"), survey["mood"], range(1, 9))
    with pytest.raises(SemisupError, match='the question "mood" itself'):
        mood.shares(by="mood", method="naive-bayes")


def test_no_more_checks_are_asked_for_than_there_are_rows(project, survey):
    read(project, survey["topic"], [*range(1, 9), *project.suggest_checks(10)])
    with pytest.raises(SemisupError, match="more checks than there are rows"):
        project.train("naive-bayes", precision=0.99)


@pytest.mark.parametrize("ending", ["csv", "jsonl"])
def test_a_table_that_nobody_edited_changes_no_other_question(project, survey, tmp_path, ending):
    tags = project.question("tags", multi_label=True)
    read(project, survey["topic"], range(1, 9))
    tags.label_many({1: ["a;b"], 2: ["a;b", "c|d"], 3: [], 4: ["7"], 5: ["7", "c|d"]})
    before = tags.labels(), tags.codebook()["name"].tolist()
    project.export(path := tmp_path / f"all.{ending}", method="naive-bayes")
    project.add(path, "labeled")
    assert (tags.labels(), tags.codebook()["name"].tolist()) == before
