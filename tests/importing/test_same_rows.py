"""Which rows of a later file are the project's, and how that file is read."""

from collections import Counter
from pathlib import Path
from random import Random

import pandas as pd
import pytest
from click.testing import CliRunner

from semisup_core import Project
from semisup_core.cli import semisup
from semisup_core.importing.overlap import Look, same_rows

REFERENCES = Path(__file__).parents[1] / "files" / "exports" / "references"
COMMON = ["Great"] * 6 + ["Fine", "Fine", "No comment", "Nothing to add, thank you"]
WORDS = ["parcel", "card", "login", "refund", "late", "broken", "wrong", "slow", "driver", "fee"]


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path / "project")


@pytest.fixture
def add(project, tmp_path):
    def add(content, role="unlabeled", name="file.csv", **reading):
        text = content if isinstance(content, str | bytes) else content.to_csv(index=False)
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return project.add(tmp_path / name, role, **reading)

    return add


def texts_of(project, ids):
    corpus = project._workspace.state().corpus
    return [corpus.texts[corpus.example_position(id_)] for id_ in ids]


def labeled_texts(project):
    labels = project.labels()
    return dict(zip(texts_of(project, labels), labels.values(), strict=True))


def sentence(rng):
    return "Dear team, about my order: " + " ".join(rng.choices(WORDS, k=9))


def test_a_later_paper_by_the_same_authors_is_another_row(project):
    for reading in ({}, {"id_column": "Author(s) ID"}):
        first = project.add(REFERENCES / "scopus.csv", "labeled", **reading)
        before = labeled_texts(project)
        assert len({*first, *project.add(REFERENCES / "sc3.csv", **reading)}) == 13
        assert labeled_texts(project) == before
        for file_id in project.files().index:
            project.remove_file(file_id)


@pytest.mark.parametrize("own", [[], ["Meh"], ["The lift was out of order in month {}"]])
@pytest.mark.parametrize("is_numbered", [False, True])
def test_two_months_of_short_answers_lose_no_row(add, own, is_numbered):
    ids = []
    for month, n in enumerate([30, 25]):
        texts = ["Great"] * n + ["Fine"] * 10 + [one.format(month) for one in own]
        frame = pd.DataFrame({"text": texts})
        ids += (added := add(frame.reset_index(names="id") if is_numbered else frame))
        assert add(frame.reset_index(names="id") if is_numbered else frame) == added
    assert len(set(ids)) == len(ids)


def test_a_file_sorted_anew_or_sampled_adds_nothing(add):
    rng = Random(0)
    frame = pd.DataFrame({"text": [sentence(rng) for _ in range(20)] + COMMON * 3})
    ids = add(frame)
    for share in (1, 0.5):
        assert {*add(frame.sample(frac=share, random_state=0))} <= {*ids}


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("ids", ["none", "real", "row numbers", "customers"])
def test_no_sequence_of_files_loses_a_row_or_moves_a_label(project, add, ids, seed):
    """Each file is a stretch of one stream of answers, so the truth is known."""
    rng = Random(f"{ids}{seed}")
    # The first and last rows of each ten are distinctive, so that an overlap can be seen at all.
    texts = [
        sentence(rng) if at % 10 in (0, 9) or rng.random() < 0.3 else rng.choice(COMMON)
        for at in range(100)
    ]
    stream = pd.DataFrame({"text": texts})
    if ids != "none":
        stream["id"] = [f"k{rng.randrange(12) if ids == 'customers' else at}" for at in range(100)]
    stretches, files, given = [], {}, {}
    for step in range(8):
        if files and rng.random() < 0.25:
            project.remove_file(file_id := rng.choice([*files]))
            del files[file_id]
        else:
            start = rng.randrange(0, 90, 10)
            fresh = range(start, min(start + rng.choice([20, 30, 60]), 100))
            stretches.append(rows := rng.choice([fresh, fresh, *stretches[-2:]]))
            frame = stream.loc[rows]
            frame = frame.assign(id=range(len(rows))) if ids == "row numbers" else frame
            documents = add(frame, name=f"{step}.csv")
            assert texts_of(project, documents) == frame["text"].tolist()
            files[project.files().index[-1]] = rows
            document = rng.choice(documents)
            project.label(document, given.setdefault(project.text(document), f"class {step}"))
        held = Counter(texts[at] for at in {at for rows in files.values() for at in rows})
        assert Counter(project._workspace.state().corpus.texts) == held
        assert labeled_texts(project) == {text: given[text] for text in given if text in held}


@pytest.mark.parametrize("is_edit", [False, True])
def test_an_id_carries_a_label_to_an_edit_and_not_to_another_text(project, add, is_edit):
    rng = Random(0)
    frame = pd.DataFrame({"id": [*"abcdef"], "text": [sentence(rng) for _ in range(6)]})
    project.label(add(frame)[0], "x")
    old = frame.loc[0, "text"]
    frame.loc[0, "text"] = new = old.replace("Dear", "Deer") if is_edit else sentence(rng)
    assert len({*add(frame), 1}) == (6 if is_edit else 7)
    assert labeled_texts(project) == {new if is_edit else old: "x"}


def test_our_ris_comes_back_and_changes_nothing(project, tmp_path):
    project.add(REFERENCES / "rayyan.csv")
    ids = project.add(REFERENCES / "refs.bib")
    project.describe("keep", "card")
    project.suggest(1, find="keep")
    project.label_many({1: "keep", ids[1]: "drop"})
    project.export(tmp_path / "out.ris")
    before = project.table()
    project.add(tmp_path / "out.ris", "labeled")
    pd.testing.assert_frame_equal(project.table(), before)


@pytest.mark.parametrize("multi_label", [False, True])
def test_exported_votes_keep_their_rulings_and_double_no_row(project, add, tmp_path, multi_label):
    answer = (lambda name: [name]) if multi_label else str
    if multi_label:
        project.allow_several_classes()
    ids = add(
        "ticket id,body,site\n3,-late parcel,a\n1,wrong bill,b\n2,locked out,c\n9,no code,d\n"
    )
    checks = project.suggest_checks(2)
    for who, name in {"kim": "x", "lee": "y"}.items():
        Project.open(project.path, who).label_many(dict.fromkeys(ids, answer(name)))
    ruled = [checks[0], min({*ids} - {*checks})]
    project.label_many(dict.fromkeys(ruled, answer("z")))
    project.export(votes := tmp_path / "votes.csv", votes=True)
    assert {*pd.read_csv(votes).query("ruling == 'z'")["id"]} == {*ruled}

    before = project.table()
    assert project.add(votes, "labeled") == ids
    pd.testing.assert_frame_equal(project.table(), before)
    other = Project.create(tmp_path / "other", multi_label=multi_label)
    for _ in range(2):
        other.add(votes, "labeled")
        assert (labeled_texts(other), other.votes()) == (labeled_texts(project), project.votes())


def test_a_correction_is_remembered_for_the_same_headings(project, add):
    def month(name):
        lines = f"Тема;Письмо;Отдел;Город\n{name};Очень длинное письмо;почта;А\n{name}!;Ещё;NA;Б\n"
        return lines.encode("koi8-r")

    told = {"text_column": "Тема", "label_column": "Отдел", "missing_labels": "NA"}
    add(month("январь"), "labeled", encoding="koi8-r", separator=";", header=True, **told)
    add(month("февраль"))
    add(month("март"), "labeled")
    assert labeled_texts(project) == {"январь": "почта", "март": "почта"}
    add(month("апрель"), "labeled", label_column="Город")
    assert labeled_texts(project)["апрель!"] == "Б"


def test_a_column_that_was_turned_down_stays_so_but_an_empty_one_was_not(project, add):
    add("text,Category\nlate parcel,web\n", "labeled", label_column="")
    add("text,Category\nwrong bill,web\n", "labeled")
    add("text,label\nlocked out,\n")
    add("text,label\nlocked out,login\n", "labeled")
    assert labeled_texts(project) == {"locked out": "login"}


def test_a_class_beside_the_projects_own_with_a_full_stop_gets_a_note(project, add):
    add("text,label\nnice room,Hotels\n", "labeled")
    add("text,label\nsoft bed,Hotels.\n", "labeled")
    assert '"Hotels" and "Hotels." differ' in " ".join(project.files()["notes"].iloc[-1])


def test_unrelated_months_of_common_answers_share_no_row():
    rng = Random(0)
    answers = [*dict.fromkeys(COMMON), "Everything was fine and the staff were friendly", *WORDS]
    answers += [f"{first} {second}" for first in WORDS[:6] for second in WORDS[3:]]
    for _ in range(1500):
        some, order = answers[: rng.choice([3, 5, 15, 57])], rng.choice([list, sorted])
        old, new = (
            order(Look(text, len(text)) for text in rng.choices(some, k=rng.randint(20, 60)))
            for _ in range(2)
        )
        assert not same_rows(old, new, [*range(len(old))], [*range(len(new))], is_copy=False)


def test_one_more_common_answer_is_one_more_row(project):
    first = project.add(COMMON, "unlabeled")
    assert {*project.add(["Great", "Fine"], "unlabeled")}.isdisjoint(first)


def test_answers_with_their_own_ids_come_back_sorted_or_exported(project, add, tmp_path):
    rng = Random(0)
    texts = [sentence(rng) for _ in range(6)]
    frame = pd.DataFrame({"text": texts * 3, "Participant id": [*"a" * 6, *"b" * 6, *"c" * 6]})
    frame = frame.assign(label="x", id=[f"s{n}" for n in range(18)])
    assert len(ids := {*add(frame, "labeled")}) == 6
    assert {*add(frame[::-1])} == ids
    project.export(tmp_path / "out.csv")
    assert {*project.add(tmp_path / "out.csv", "labeled")} == ids


def test_a_file_whose_id_is_now_another_column_is_not_doubled(add):
    rng = Random(0)
    frame = pd.DataFrame({"a": [*"uvwx"], "b": [*"klmn"], "text": [sentence(rng) for _ in "1234"]})
    assert add(frame, id_column="a") == add(frame, id_column="b")


@pytest.mark.parametrize("others", [["Wave", "Team"], ["Status"]])
def test_a_labeled_file_with_no_plain_label_column_stops_the_command(project, tmp_path, others):
    frame = pd.DataFrame({"text": WORDS} | dict.fromkeys(others, [*"ab"] * 5))
    frame.to_csv(path := tmp_path / "a.csv", index=False)
    command = ["add", str(project.path), f"--labeled={path}"]
    result = CliRunner().invoke(semisup, command)
    assert (result.exit_code, len(project.files())) == (1, 0)
    assert "--label-column" in result.stderr
    CliRunner().invoke(semisup, [*command, f"--label-column={others[0]}"])
    assert len(project.labels()) == 10
