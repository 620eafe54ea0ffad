import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.metrics import cohen_kappa_score, f1_score

from semisup_core import Project, SemisupError
from semisup_core.assessment.comparing.comparison import Comparison
from semisup_core.assessment.holdout import holdout_on
from semisup_core.assessment.statistics.estimate import Basis
from semisup_core.cli import semisup
from semisup_core.labeling.guessing import class_in
from semisup_core.labeling.suggest import suggest
from semisup_core.methods.auto.fit import fit_auto
from semisup_core.methods.auto.guesses import (
    agreement_beyond_chance,
    confusion,
    fit_auto_with_guesses,
)
from tests.conftest import TOPICS


def test_the_confusion_matrix_finds_a_blind_spot_through_an_unsure_model():
    rng = np.random.default_rng(0)
    own = rng.dirichlet([0.4] * 3, 6000)
    truth = (rng.random((6000, 1)) > own.cumsum(axis=1)).sum(axis=1)
    guesses = np.where(truth == 2, 0, truth)
    found = confusion(own, guesses, truth[:9], guesses[:9])
    np.testing.assert_allclose(found, [[1, 0, 0], [0, 1, 0], [1, 0, 0]], atol=0.2)
    assert agreement_beyond_chance(truth, guesses)[0] == pytest.approx(
        cohen_kappa_score(truth, guesses)
    )


def test_good_guesses_teach_what_few_labels_cannot_and_random_ones_change_nothing(training_of):
    rng = np.random.default_rng(0)
    truth = np.arange(600) % 2
    words = [
        f"{'ab'[c]}{rng.integers(20)}x n{rng.integers(50)}x n{rng.integers(50)}x" for c in truth
    ]
    training = training_of(words, truth[:12].tolist())

    def answers(fit, guesses):
        return fit(replace(training, guesses=guesses)).predict_proba(training.space.texts).argmax(1)

    alone, good = answers(fit_auto, None), np.where(rng.random(600) < 0.85, truth, 1 - truth)
    assert (
        np.mean(alone == truth) < 0.8 < 0.9 < np.mean(answers(fit_auto_with_guesses, good) == truth)
    )
    assert (answers(fit_auto_with_guesses, rng.integers(2, size=600)) == alone).all()


def test_the_queue_asks_where_good_guesses_look_wrong(training):
    probabilities = fit_auto(training).predict_proba(training.space.texts)
    guesses, wrong = probabilities.argmax(axis=1), [20, 40, 60]
    guesses[wrong] = (guesses[wrong] + 1) % 3
    sure = np.eye(3)[probabilities.argmax(axis=1)]
    asked = suggest(training.space, training.unlabeled, training.labeled, sure, 3, guesses=guesses)
    assert sorted(asked) == wrong


@pytest.fixture
def project(tmp_path, tickets):
    texts, labels = tickets(45)
    project = Project.create(tmp_path / "p")
    project.add(texts, "labeled", labels[:6] + [None] * 39)
    for document_id in project.suggest_checks(12):
        project.label(document_id, labels[document_id - 1])
    return project


def test_guesses_are_no_labels_and_are_scored_on_the_checks(project, tickets):
    (texts, labels), before = tickets(45), project.labels()
    guesses = [[None, "weather", "LOGIN"][at % 5] if at % 5 < 3 else labels[at] for at in range(45)]
    assert project.add(texts, guesses=guesses) == list(range(1, 46))
    workspace = project._workspace
    state = workspace.state()
    assert project.labels() == before and len(state.classes) == 3
    assert project.table().filter(like="guess").fillna("").values.ravel().tolist() == [
        g or "" for g in guesses
    ]

    comparison = Comparison(state, workspace.space(state.corpus), holdout_on(Basis.CHECKS, state))
    checks = state.checks.answered
    truth, said = np.array(labels)[checks], np.array([str(g).lower() for g in guesses])[checks]
    score = comparison.score("guesses")
    assert score.estimate.accuracy == np.mean(truth == said)
    expected = f1_score(truth, said, labels=list(TOPICS), average="macro")
    assert score.outcome.macro_f1.value == pytest.approx(expected)
    with pytest.raises(SemisupError, match="one guess for each text"):
        project.add(["a", "b"], guesses=["login"])


def test_a_named_column_of_guesses_is_not_taken_for_the_labels(tmp_path, tickets):
    texts, labels = tickets(9)
    project = Project.create(tmp_path / "p")
    table = pd.DataFrame({"text": texts, "label": labels, "class": labels[:3] + [""] * 6})
    project.add(table, "labeled", guess_column="label")
    assert len(project.labels()) == 3 and (project._workspace.state().guessed >= 0).all()


def test_new_guesses_replace_the_old_and_add_no_document(tmp_path):
    project, texts = Project.create(tmp_path / "p"), ["a late parcel", "a high fee"]
    assert project.add(texts, guesses=["x", "y"]) == project.add(texts, guesses=["y", None])
    assert project.table().filter(like="guess").to_dict("list") == {"guess": ["y", "y"]}
    for wrong in (3, "xy", {0: "x", 1: "y"}):
        with pytest.raises(SemisupError, match="one guess for each text"):
            project.add(texts, guesses=wrong)


@pytest.fixture
def endpoint():
    """Answers by the text's first word. `script` has statuses or replies to send first."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
            status = server.script.pop(0) if server.script else 200
            choice, status = (status, 200) if isinstance(status, dict) else (None, status)
            server.last = self.path, str(self.headers)
            word = messages[-1]["content"].split()[0]
            name = next((name for name, words in TOPICS.items() if word in words.split()), "")
            said = "I think so" if name == "login" else f' "{name.title()}".'
            if status == 200:
                server.seen.append((self.headers["Authorization"], messages))
            reply = {"choices": [choice or {"message": {"content": said}}]}
            body = json.dumps({"error": {"code": "content_filter"}} if status == 400 else reply)
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After", "0.01")
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.script = [], []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_local_endpoint_is_asked_without_a_proxy_or_the_openai_account(
    project, endpoint, monkeypatch
):
    monkeypatch.setenv("http_proxy", endpoint.url.removesuffix("/v1"))
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    project.guess(endpoint.url, "m", 1)
    path, headers = endpoint.last  # A proxy is sent the whole address.
    assert path == "/v1/chat/completions" and "org-private" not in headers
    for mistyped in ("http://localhost:11434v1", "http://[::1/v1"):
        with pytest.raises(SemisupError, match="Give the endpoint's address"):
            project.guess(mistyped, "m", 1)


def test_a_language_model_names_and_defines_themes(project, endpoint):
    themes, reply = project.themes(3), "<think>Name: no</think>**Name:** Same\n\nDefinition: Of it."
    endpoint.script = [{"message": {"content": reply}}] * 2
    found = project.describe_themes(themes, endpoint.url, "m")
    assert sorted(t.name for t in found if t.definition == "Of it.") == ["Same", "Same 2"]
    assert len({t.name for t in found} & {t.name for t in themes}) == 1
    project.accept(found)
    assert project.codebook()["definition"].count() == 2
    with pytest.raises(SemisupError, match="gave no name"):
        project.describe_themes(themes, endpoint.url, "m")


def test_asking_needs_consent_resumes_and_keeps_checks_and_the_key_private(project, endpoint):
    def run(*flags, **options):
        words = ["guess", str(project.path), f"--url={endpoint.url}", "--model=m", *flags]
        env = {"SEMISUP_API_KEY": "hunter2", "OPENAI_API_KEY": "other"}
        return CliRunner().invoke(semisup, words, env=env, **options)

    assert "39 texts will be sent to 127.0.0.1" in run(input="n\n").stderr and not endpoint.seen
    endpoint.script = [429, 429, *[200] * 9, 401]
    failed = run("--yes")
    assert failed.exit_code == 1 and "refused the key" in failed.stderr
    assert len(project._workspace.state().guesses) == len(endpoint.seen) == 11
    assert run(input="y\n").exit_code == 0 and "already" in run().stdout

    keys, conversations = zip(*endpoint.seen, strict=True)
    assert set(keys) == {"Bearer hunter2"}
    assert len({messages[-1]["content"] for messages in conversations}) == len(conversations) == 39
    examples = {each["content"] for messages in conversations for each in messages[1:-1:2]}
    assert examples == {project.text(document_id) for document_id in range(1, 7)}
    assert not any(b"hunter2" in f.read_bytes() for f in project.path.rglob("*") if f.is_file())
    assert project.table()["guess"].fillna("")[6:9].tolist() == ["billing", "delivery", ""]


def test_new_guesses_for_a_file_without_ids_replace_the_old_and_can_be_forgotten(tmp_path):
    project = Project.create(tmp_path / "project")
    frame = pd.DataFrame({"text": ["late parcel", "wrong fee"], "said": ["billing", "billing"]})
    ids = project.add(frame, guess_column="said")
    assert project.add(frame.assign(said=["delivery", "billing"]), guess_column="said") == ids
    state = project._workspace.state()
    assert state.guesses.spelled(state.corpus.text_keys) == ["delivery", "billing"]
    project.forget_guesses()
    assert len(project._workspace.state().guesses) == 0


def test_no_header_comes_from_the_environment_and_an_azure_address_is_kept(
    project, endpoint, monkeypatch
):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer private\nX-Team: private")
    for ending in ("?api-version=2024-10-21", "/chat/completions?api-version=2024-10-21"):
        project.guess(endpoint.url + ending, "m", 1, key="typed")
        path, headers = endpoint.last
        assert path == "/v1/chat/completions?api-version=2024-10-21"
        assert "private" not in headers and "api-key: typed" in headers
    assert [key for key, _ in endpoint.seen] == ["Bearer typed"] * 2


@pytest.mark.parametrize(
    ("reply", "name"),
    [
        ("A dog? No.\n</think>\n\ncat", "cat"),
        ("<think>dog</think> **Cat**", "cat"),
        ("<think>\ncat", ""),
        ("Class: cat", "cat"),
        ("**Label:** cat food", "cat food"),
        ("The answer is cat.", "cat"),
        ('```json\n{"label": "cat"}\n```', "cat"),
        ("cat\n\nIt purrs, unlike a dog.", "cat"),
        ("cat - it purrs, unlike a dog", "cat"),
        ("cat because it purrs", "cat"),
        ("It barks.\nAnswer: dog", "dog"),
        ("cat, wild (a lynx)", "cat, wild"),
        ("cat, dog", ""),
        ("cat or dog", ""),
        ("cat\ndog", ""),
        ("not cat", ""),
    ],
)
def test_the_class_in_a_reply(reply, name):
    assert class_in(reply, ["cat", "cat food", "cat, wild", "dog"]) == name


def test_a_reply_that_is_cut_off_counts_only_if_the_name_is_complete():
    said = [class_in(r, ["cat", "cat food"], is_cut_off=True) for r in ("cat", "cat. It pur")]
    assert said == ["", "cat"]


def test_filtered_and_cut_off_texts_go_to_the_back_and_are_asked_again(project, endpoint):
    cut_off = {"message": {"content": "<think>It is"}, "finish_reason": "length"}
    billing = {"message": {"content": "Class: billing"}}
    endpoint.script = [400] * 4 + [cut_off] + [billing] * 50
    assert [project.guess(endpoint.url, "m", n) for n in (4, 99, 99, 99)] == [0, 34, 5, 0]


def test_a_run_in_which_every_reply_fails_stops_early(project, endpoint):
    endpoint.script = [{"message": {"content": "Hello"}}] * 39
    with pytest.raises(SemisupError, match=r"20 texts in a row\. Its replies named no class"):
        project.guess(endpoint.url, "m", 39)
    assert len(endpoint.seen) == 20


def test_a_row_of_numbers_is_sent_as_its_numbers(tmp_path, endpoint):
    project = Project.create(tmp_path / "numbers")
    rows = pd.DataFrame(np.arange(30).reshape(3, 10) / 4).add_prefix("x").assign(age=[31, 32, 33])
    project.add(rows.assign(label=["a", "b", None]), "labeled", feature_columns=[*rows])
    project.guess(endpoint.url, "m", 1)
    sent = endpoint.seen[0][1][-1]["content"]
    assert sent == "age: 33\nx0 to x9: 5 5.25 5.5 5.75 6 6.25 6.5 6.75 7 7.25"
