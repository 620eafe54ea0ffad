import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from semisup_core import Project, SemisupError
from semisup_core.space.space import build_space
from semisup_core.themes import clustering
from semisup_core.themes.phrases import PhraseNamer


def test_every_document_is_in_one_theme_with_its_copies(tmp_path, tickets):
    project, (texts, labels) = Project.create(tmp_path), tickets(150)
    ids = project.add([*texts, *texts[:20], "???"])
    themes = project.themes(3)
    assert sorted(id_ for theme in themes for id_ in theme.ids) == ids
    theme_of = {id_: theme.name for theme in themes for id_ in theme.ids}
    assert adjusted_rand_score([*labels, *labels[:20]], [*map(theme_of.get, ids[:-1])]) > 0.95
    for theme in themes:
        assert {*theme.examples, *theme.borderline} <= {*map(project.text, theme.ids)}
    assert len(project.themes()) == 3
    many = project.themes(12)
    assert len({theme.name for theme in many} - {theme.parent for theme in many}) == 12
    assert 1 < len({theme.parent for theme in many}) < 12
    for wrong in (0, 152, 2.5, "3"):
        with pytest.raises(SemisupError, match="no number of themes"):
            project.themes(wrong)


def test_rows_beyond_the_sample_are_sorted_too(tickets, monkeypatch):
    monkeypatch.setattr(clustering, "SAMPLE", 60)
    monkeypatch.setattr(clustering, "DENSE_UP_TO", 30)
    monkeypatch.setattr(clustering, "BATCH", 70)
    clusters = clustering.find_clusters(build_space(tickets(300)[0], []), np.arange(300), 3)
    assert sum(np.bincount(rows % 3).max() for rows in clusters) > 280


@pytest.mark.parametrize("texts", [["a horse"], ["a horse", "the cow", "horse!", "Horse"]])
def test_a_handful_of_texts_has_themes(tmp_path, texts):
    project = Project.create(tmp_path)
    ids = project.add(texts)
    for n in (None, len(texts)):
        assert sorted(id_ for theme in project.themes(n) for id_ in theme.ids) == ids


def test_rows_of_numbers_are_named_by_their_columns(tmp_path):
    values = np.random.default_rng(0).normal(size=(90, 3)) + 8 * np.eye(3)[np.arange(90) % 3]
    project, columns = Project.create(tmp_path), ["age", "dose", "weight"]
    ids = project.add(pd.DataFrame(values, columns=columns), feature_columns=columns)
    themes = sorted(project.themes(3), key=lambda theme: theme.name)
    assert [theme.name.split(" and ")[0] for theme in themes] == [f"High {c}" for c in columns]
    assert [sorted(theme.ids) for theme in themes] == [ids[at::3] for at in range(3)]
    project.accept(themes)
    assert project.table()["predicted_label"].tolist() == [theme.name for theme in themes] * 30


def named(groups, language="english"):
    ends = np.cumsum([*map(len, groups)])
    namer = PhraseNamer([text for group in groups for text in group], language)
    return namer.names(np.split(np.arange(ends[-1]), ends[:-1]))


def test_names_are_whole_phrases_of_the_texts():
    deposits = ["My deposit hasn't arrived.", "Why? The deposit hasn't arrived", "A deposit?"]
    top_ups = ["Can I top up?", "My top up is gone", "Where is the top up", "A top up, please"]
    top_ups = [f"@bank {text} http://x.example/a" for text in top_ups]
    assert named([deposits, top_ups]) == ["Deposit hasn't arrived", "Top up"]
    assert named([["今天高考分数", "高考分数如何"], ["买基金", "基金涨"]], "chinese") == [
        "高考分数",
        "基金",
    ]


def test_no_two_names_have_the_same_words():
    first, second, _ = named([["charged fees"] * 3, ["fee charged"] * 3, ["a horse"] * 30])
    assert first == "Charged fees" and second in ("Fee", "Charged")


def test_no_theme_is_merely_the_rest(veterinary):
    """The sample has one clear cluster, of a ninth of its titles, and several faint ones."""
    space = veterinary.space(veterinary.state().corpus)
    clusters = clustering.find_clusters(space, np.arange(space.n_examples))
    assert len(clusters) > 2 and len(clusters[0]) < space.n_examples / 2
