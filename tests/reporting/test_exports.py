import csv
import json
import zipfile

import numpy as np
import pytest

from semisup_core import load_model
from semisup_core.files.reading import read_table
from semisup_core.files.table import ReadOptions, Upload
from semisup_core.files.writers.formats import FORMATS
from semisup_core.inputs import table_of
from semisup_core.methods.table import METHODS
from semisup_core.project.commands import Commands
from semisup_core.reporting.exports import earlier_exports, new_export, write_labeled_table
from semisup_core.reporting.packaging import Edition, model_of
from semisup_core.reporting.report import typical_examples

MARCH = """\
Ref,Comment,label,confidence
007,=refund my invoice ,billing,high
008,parcel late again,delivery,low
009,invoice refund please,,
010,parcel late again,,
"""


def add(workspace, content, role="labeled", **options):
    return Commands(workspace).add(
        read_table(Upload("a.csv", content.encode()), ReadOptions(**options)), role
    )


def exported(workspace, fit, path):
    write_labeled_table(workspace, fit, path)
    with path.open(newline="", encoding="utf-8") as stream:
        return list(csv.reader(stream))


def test_the_table_has_every_row_and_column_and_overwrites_none(workspace, tmp_path):
    ids, _ = add(workspace, MARCH)
    add(workspace, "text\nA manual about parcels\n", "background")
    add(workspace, "text,label\nlate parcel,delivery\n", "test")
    Commands(workspace).label([ids[2]], "billing")
    header, *rows = exported(workspace, workspace.fit("naive-bayes"), tmp_path / "out.csv")
    assert header == [
        *["Ref", "Comment", "label", "confidence"],
        *["semisup_label", "label_source", "predicted_label", "semisup_confidence"],
        *["final_label", "was_read"],
    ]
    assert [row[-2:] for row in rows] == [["billing", "yes"], ["delivery", "yes"]] * 2
    assert [row[:-3] for row in rows] == [
        ["007", "'=refund my invoice", "billing", "high", "billing", "imported", "billing"],
        ["008", "parcel late again", "delivery", "low", "delivery", "imported", "delivery"],
        ["009", "invoice refund please", "", "", "billing", "typed", "billing"],
        ["010", "parcel late again", "", "", "delivery", "imported", "delivery"],
    ]
    assert all(0.5 < float(row[-3]) <= 1 for row in rows)


@pytest.mark.parametrize("kind", FORMATS, ids=lambda kind: kind.suffix)
def test_an_export_imports_again_with_todays_labels_and_no_predictions(workspace, tmp_path, kind):
    ids, _ = add(workspace, MARCH)
    add(workspace, "Subject,text\nCard,charged twice\n", text_columns=("Subject", "text"))
    Commands(workspace).label([ids[0]], "-1")
    write_labeled_table(
        workspace, workspace.fit("naive-bayes"), path := tmp_path / f"a{kind.suffix}"
    )
    assert [(row.id, row.text, row.label) for row in read_table(path).rows] == [
        ("007", "=refund my invoice", "-1"),
        ("008", "parcel late again", "delivery"),
        ("009", "invoice refund please", None),
        ("010", "parcel late again", "delivery"),
        (None, "Card\ncharged twice", None),
    ]


def test_a_text_column_that_would_not_be_guessed_is_added_as_text(workspace, tmp_path):
    add(workspace, "Subject,Body\nCard,I was charged twice\n", text_columns=("Subject",))
    assert exported(workspace, None, tmp_path / "out.csv")[1] == [
        *["Card", "I was charged twice", "Card"],
        *["", "", "", "", "", "no"],
    ]
    assert read_table(tmp_path / "out.csv").rows[0].text == "Card"


def test_an_export_added_to_its_own_project_doubles_nothing(workspace, tmp_path):
    add(workspace, MARCH)
    write_labeled_table(workspace, None, tmp_path / "out.csv")
    assert Commands(workspace).add(read_table(tmp_path / "out.csv"), "labeled")[1].added == 0


@pytest.fixture
def taught(workspace, tickets):
    texts, labels = tickets(90)
    Commands(workspace).add(table_of("a", texts, [*labels[:12], *[None] * 78]), "labeled")
    return workspace


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_model_repeats_the_app_and_holds_no_text(taught, tmp_path, method):
    fit, path = taught.fit(method), tmp_path / "a.semisup"
    model_of(taught, fit).save(path)
    texts = fit.state.corpus.examples
    np.testing.assert_allclose(
        load_model(path).predict_proba(texts), fit.scores.probabilities, atol=1e-5
    )
    stored = json.dumps(json.loads(zipfile.ZipFile(path).read("manifest.json")))
    assert not any(" ".join(text.split()[:5]) in stored for text in texts)


def test_the_card_says_what_was_learned_from_and_measured(taught):
    def card():
        return " ".join(model_of(taught, taught.fit("naive-bayes")).card.split())

    assert "12 labeled and 78 unlabeled texts" in card()
    assert "12 imported. 3 classes: billing (4), delivery (4), login (4)" in card()
    assert "Not measured" in card()
    texts = ["invoice refund card", "parcel late box", "password reset email", "invoice tax price"]
    Commands(taught).add(table_of("b", texts, ["billing", "delivery", "login", "login"]), "test")
    assert "75.0% (95% interval 30.1% to 95.4%)" in card()


def test_typical_examples_belong_to_their_class(taught, tickets):
    truth = dict(zip(*tickets(90), strict=True))
    fit = taught.fit("em")
    for class_id, examples in typical_examples(fit).items():
        assert [truth[text] for text, _ in examples] == [fit.state.classes.name(class_id)] * 3


def test_a_new_export_never_replaces_an_earlier_one(workspace):
    for content in ("first", "second"):
        new_export(workspace, "labels", ".csv").write_text(content)
    assert {path.read_text() for path in earlier_exports(workspace)} == {"first", "second"}


def test_the_card_counts_the_words_that_the_model_holds(workspace):
    texts = ["red tax", "tax red", "big box", "big box red"]
    Commands(workspace).add(table_of("a", texts, ["a", "a", "b", "b"]), "labeled")
    assert "and 4 words" in " ".join(model_of(workspace, workspace.fit("lsi-bg")).card.split())


def test_the_card_names_an_encoder_however_deep_it_lies(taught, encoder_folder):
    Commands(taught).change_settings(encoder=str(encoder_folder))
    assert "The encoder" in model_of(taught, taught.fit("auto")).card
    assert "No network" in model_of(taught, taught.fit("em"), Edition(min_documents=2)).card


def test_an_export_that_was_added_again_does_not_pile_up_our_columns(workspace, tmp_path):
    add(workspace, "text,label,label_source,predicted_label,confidence\nLate,a,typed,b,0.5\n")
    assert exported(workspace, None, tmp_path / "out.csv") == [
        [
            "text",
            "label",
            "label_source",
            "predicted_label",
            "confidence",
            "final_label",
            "was_read",
        ],
        ["Late", "a", "imported", "", "", "a", "yes"],
    ]


def test_columns_with_no_heading_and_no_value_are_left_out(workspace, tmp_path):
    add(workspace, "text,id,,\n" + "Late,1,,\n" * 1100 + "Wet,2,,see me\n", "unlabeled")
    assert exported(workspace, None, tmp_path / "out.csv")[0][:4] == [
        "text",
        "id",
        "column 4",
        "label",
    ]
