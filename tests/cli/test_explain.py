import json

import pytest
from click.testing import CliRunner

from semisup_core import Project
from semisup_core.cli import semisup
from semisup_core.explanation.explaining import MAX_CHARACTERS
from semisup_core.project.commands import Commands
from semisup_core.project.samples import SAMPLES
from semisup_core.runtime.workspace import Workspace


def run(*arguments):
    return CliRunner().invoke(semisup, ["explain", *map(str, arguments)])


def facts_of(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.fixture
def folder(tmp_path, tickets):
    texts, labels = tickets(60)
    Project.create(tmp_path / "tickets").add(texts, "labeled", labels[:12] + [None] * 48)
    return tmp_path / "tickets"


def test_british_mule_crosses_to_donkey_with_default_settings():
    facts = facts_of("british mule", "--sample", "veterinary")
    background = facts["background"]
    assert (facts["label"], background["with"]["label"]) == ("horse", "horse")
    assert background["without"]["label"] not in ("horse", None)
    assert background["new_words"] == ["mule"]
    assert facts["lead"]["words"][0]["word"] == "mule"
    assert background["nearest_words"]["mule"]["without"] == []
    assert "donkey" in [near["word"] for near in background["nearest_words"]["mule"]["with"]]

    bridge = facts["bridges"][0]
    assert (bridge["query_word"], bridge["neighbour_word"].lower()) == ("mule", "donkey")
    assert bridge["neighbour_word"] in facts["neighbours"][bridge["neighbour"]]["text"]
    given = {row.text for row in SAMPLES["veterinary"].load()["background"].rows}
    assert bridge["passages"]
    for passage in bridge["passages"]:
        assert passage in given
        assert all(word in passage.lower() for word in ("mule", "donkey"))


def test_the_lines_tell_the_same_story(veterinary):
    printed = run("british mule", "--project", veterinary.folder).stdout
    assert printed.startswith("Auto says horse")
    assert "With the background: horse" in printed
    assert "“mule” and “donkey” meet in" in printed.lower()


@pytest.mark.parametrize("method", ["auto", "em", "lsi"])
def test_the_json_agrees_with_the_model_and_adds_up(method, folder):
    text = "refund my parcel invoice"
    facts = facts_of(text, "--project", folder, "--method", method)
    model = Project.open(folder).train(method)
    assert facts["label"] == model.predict([text])[0]
    assert [*facts["probabilities"].values()] == pytest.approx(model.predict_proba([text])[0])
    lead, background = facts["lead"], facts["background"]
    parts = [lead["start"], lead["other_words"], *(word["part"] for word in lead["words"])]
    assert sum(parts) == pytest.approx(lead["total"], abs=1e-5)
    for neighbour in background["with"]["neighbours"]:
        parts = [neighbour["other_pairs"], *(pair["part"] for pair in neighbour["pairs"])]
        assert sum(parts) == pytest.approx(neighbour["similarity"], abs=1e-5)
    assert facts["neighbours"] == background["without" if method == "lsi" else "with"]["neighbours"]


def test_unknown_words_get_no_reasons_and_say_so(folder):
    facts = facts_of("qqq", "--project", folder)
    assert (facts["neighbours"], facts["bridges"], facts["examples"]) == ([], [], [])
    printed = run("qqq\x1b[2J", "--project", folder).stdout
    assert "too rare elsewhere: qqq" in printed
    assert "the unlabeled texts play its part" in printed


def test_class_descriptions_are_enough_to_explain_auto(tmp_path, tickets):
    Project.create(tmp_path / "new").add(tickets(60)[0], "unlabeled")
    Commands(Workspace(tmp_path / "new")).add_class("billing", "invoice refund")
    Commands(Workspace(tmp_path / "new")).add_class("login", "password")
    facts = facts_of("refund", "--project", tmp_path / "new")
    assert (facts["label"], facts["neighbours"], facts["background"]) == ("billing", [], None)


def test_an_empty_text_is_refused():
    result = run(" ", "--sample", "veterinary")
    assert result.exit_code == 1
    assert "is empty" in result.stderr


def test_a_text_too_long_to_weigh_word_by_word_is_explained_by_its_passages():
    filler = "This line is only here so that it takes up some room. " * (MAX_CHARACTERS // 50)
    text = f"{filler}\fSaddles and hooves of the horse, the pony and the mare."
    lines = run(text, "--sample", "veterinary").stdout.splitlines()
    assert lines[2] == "The passages that decided, the strongest first"
    assert lines[3].endswith("the pony and the mare. (page 2)")
