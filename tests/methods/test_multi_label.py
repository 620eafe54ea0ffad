"""The methods and the queue where a document has several classes, on a made-up corpus."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit, logit
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from semisup_core.arrays import NO, UNKNOWN, YES
from semisup_core.errors import TooFewLabelsError
from semisup_core.explanation.contributions import word_contributions
from semisup_core.explanation.examples import influential_examples
from semisup_core.labeling.suggest import suggest_multi
from semisup_core.methods.auto import ridge
from semisup_core.methods.auto.multi import BulkShares, choose_cuts
from semisup_core.methods.auto.parameters import DEFAULTS, Parameters
from semisup_core.methods.auto.training_set import Cells
from semisup_core.methods.table import METHODS
from semisup_core.methods.training import Training, thresholds_of
from semisup_core.models.model_file import ModelParts, read_model, write_model
from semisup_core.models.scores import Scores
from semisup_core.space.space import build_space
from semisup_core.space.views import Texts

AUTO = METHODS["auto"]
WORDS = {
    "invoice": "invoice charge refund payment price receipt",
    "parcel": "parcel courier address tracking driver depot",
    "password": "password reset locked username session token",
    "fire": "fire smoke alarm burn flame heat",
}
FILLER = "morning friend kindly team office letter monday thanks question help matter note"
N = 400
TRUTH = np.random.default_rng(0).random((N, 4)) < [0.45, 0.3, 0.2, 0.04]
RARE = 3

others = pytest.mark.parametrize("method", [name for name in METHODS if name != "auto"])


@pytest.fixture(scope="module")
def space():
    rng = np.random.default_rng(1)
    topics = np.array([words.split() for words in WORDS.values()])
    texts = [
        " ".join([*rng.choice(FILLER.split(), 4), *rng.permuted(topics[has], axis=1)[:, :3].flat])
        for has in TRUTH
    ]
    return build_space(texts, [])


def typed(space, n):
    rows = np.arange(N)
    ticks = TRUTH[:n].astype(np.int8)
    return Training(space, rows[:n], ticks, np.zeros(n, bool), ticks.shape[1], rows[n:], rows[:0])


def with_lasso(training, column, n):
    rows = training.unlabeled[TRUTH[training.unlabeled, column]][:n]
    ticks = np.full((len(rows), 4), UNKNOWN, np.int8)
    ticks[:, column] = YES
    return replace(
        training,
        labeled=np.r_[training.labeled, rows],
        classes=np.vstack([training.ticks, ticks]),
        bulk=np.r_[training.bulk, np.ones(len(rows), bool)],
        unlabeled=np.setdiff1d(training.unlabeled, rows),
    )


def answers(training, method="auto"):
    predictor = METHODS[method].fit(training)
    probabilities = predictor.predict_proba(training.space.texts)
    return Scores(probabilities, np.arange(0), thresholds_of(predictor), True).answers


def test_auto_finds_each_class_and_gives_none_where_none_applies(space):
    found = answers(typed(space, 60))
    assert f1_score(TRUTH, found, average=None).min() > 0.9
    assert found[~TRUTH.any(axis=1)].mean() < 0.02


@pytest.mark.parametrize("n", [0, 20])
def test_a_hint_finds_a_class_that_no_label_has(space, n):
    training = replace(typed(space, n), hints=tuple(WORDS))
    training.ticks[:, RARE] = UNKNOWN
    assert f1_score(TRUTH[:, RARE], answers(training)[:, RARE]) > 0.7


def test_with_nothing_to_learn_from_no_class_applies(space):
    assert not answers(replace(typed(space, 0), hints=("1", "2", "3", "4"))).any()


def test_a_class_with_one_yes_and_no_no_is_found_in_older_rows_and_not_everywhere(space):
    last = np.flatnonzero(TRUTH[:, RARE] & (TRUTH.sum(axis=1) == 1))[-1]
    training = typed(space, last + 1)
    training.ticks[:last, RARE] = UNKNOWN
    found = answers(training)[:last, RARE]
    assert found[TRUTH[:last, RARE]].mean() > 0.5
    assert found[~TRUTH[:last, RARE]].mean() < 0.1


@pytest.mark.parametrize("n_typed", [0, 20])
def test_a_lasso_does_not_spread_its_class_over_the_corpus(space, n_typed):
    found = answers(with_lasso(typed(space, n_typed), 2, 60))[:, 2]
    assert TRUTH[found, 2].mean() > 0.95
    assert f1_score(TRUTH[:, 2], found) > 0.85


@pytest.mark.parametrize(("exact_up_to", "error"), [(2_000, 1e-3), (10, 0.05)])
def test_each_class_gets_the_ridge_of_its_known_cells(exact_up_to, error):
    params = Parameters(exact_up_to=exact_up_to)
    rng = np.random.default_rng(0)
    dense, counts = rng.normal(size=(40, 5)) / 3, rng.poisson(0.2, (40, 30)) / 3
    targets, weights = 1.0 * (rng.random((40, 3)) < 0.3), rng.choice([0, 0.2, 1], (40, 3))
    views = {"dense": dense, "sparse": sparse.csr_array(counts)}
    shares = ridge.Weights({"dense": 2, "sparse": 1}, noise=0.3, constant=0.2)
    scores = ridge.CellRidge(Cells(views, targets, weights), shares, params).scorer()(views)
    kernel = 2 * dense @ dense.T + counts @ counts.T + 0.2
    for column, known in enumerate(weights.T > 0):
        model = KernelRidge(alpha=0.3, kernel="precomputed")
        model.fit(kernel[known][:, known], targets[known, column], weights[known, column])
        np.testing.assert_allclose(scores[:, column], model.predict(kernel[:, known]), atol=error)


def test_a_cut_has_the_best_expected_f1_of_any():
    scores = np.random.default_rng(0).normal([0.4, 0.15, -0.2], [0.3, 0.15, 0.05], (200, 3))
    chosen = choose_cuts(scores, DEFAULTS)
    for column, cut in zip(scores.T[:2], chosen, strict=False):
        chances = expit(DEFAULTS.multi_sharpness * (column - DEFAULTS.even_odds))
        f1 = [chances[column >= at].sum() / (np.sum(column >= at) + chances.sum()) for at in column]
        np.testing.assert_array_equal(column >= cut, column >= column[np.argmax(f1)])
    assert chosen[1] < chosen[0]
    assert (scores[:, 2] < chosen[2]).all()


def test_the_labels_influences_add_up_to_the_log_odds(space):
    training = typed(space, 50)
    training.ticks[:10, 1] = UNKNOWN
    whole, texts = AUTO.fit(training), space.texts.take(np.arange(60, 70))
    one, question = whole.one_against_rest(1), training.one_against_rest(1)
    leads = one.influence(question, texts, 1) - one.influence(question, texts, 0)
    log_odds = logit(one.predict_proba(texts)[:, 1])
    np.testing.assert_allclose(
        whole.slopes[1] * leads.sum(axis=1) + whole.offsets[1], log_odds, atol=0.05
    )


def test_a_bulk_labels_influence_is_its_coefficient_in_the_ridge(space, monkeypatch):
    # With no average text, the labels are all that the ridge has.
    monkeypatch.setattr(BulkShares, "added_to", lambda _, cells: cells)
    training = with_lasso(typed(space, 30), 2, 25)
    whole, texts = AUTO.fit(training), space.texts.take(np.arange(10))
    terms = whole.one_against_rest(2).influence(training.one_against_rest(2), texts, 1)
    np.testing.assert_allclose(terms.sum(axis=1), whole.scores(texts)[:, 2], atol=0.05)


def test_the_texts_that_mattered_to_a_yes_have_the_class(space):
    training, text = typed(space, 60), "courier tracking depot"
    one, question = AUTO.fit(training).one_against_rest(1), training.one_against_rest(1)
    found = influential_examples(one, question, text, word_contributions(one, space.terms, text))
    assert found.measure == "log odds"
    assert set(found.examples[0].text.split()) & set(text.split())
    assert TRUTH[found.examples[0].index, 1]


@pytest.mark.parametrize("method", METHODS)
def test_a_text_gets_one_answer_in_the_corpus_alone_and_from_a_file(space, method, tmp_path):
    predictor = METHODS[method].fit(with_lasso(typed(space, 40), 2, 10))
    expected = predictor.predict_proba(space.texts)[::50]
    write_model(tmp_path / "m", ModelParts(method, [*WORDS], predictor, "", multi_label=True))
    loaded, texts = read_model(tmp_path / "m").predictor, space.texts.documents[::50]
    alone = np.vstack([loaded.predict_proba(Texts([text])) for text in texts])
    np.testing.assert_allclose(alone, expected, atol=1e-5)
    one = loaded.one_against_rest(2).predict_proba(Texts(texts))
    np.testing.assert_allclose(one, np.c_[1 - expected[:, 2], expected[:, 2]], atol=1e-5)
    assert loaded.predict_proba(Texts([])).shape == (0, 4)


@others
def test_a_class_is_fitted_as_if_alone(space, method):
    training, chosen = typed(space, 40), METHODS[method]
    training.ticks[:8, 1] = UNKNOWN
    in_whole = chosen.fit(training).predict_proba(space.texts)[:, 1]
    alone = chosen.fit(training.only(1))
    np.testing.assert_allclose(alone.predict_proba(space.texts)[:, 0], in_whole, atol=1e-6)
    if method != "lsi":  # Its space has the texts that are unknown for the class too.
        question = training.one_against_rest(1)
        alone = chosen.fit(question.only(1)).one_against_rest(0)
        np.testing.assert_allclose(alone.predict_proba(space.texts)[:, 1], in_whole, 0, 1e-5)


def test_the_baseline_is_one_balanced_regression_a_class(space):
    rows = space.texts[space.tfidf]
    found = METHODS["baseline"].fit(typed(space, 60)).predict_proba(space.texts)
    for column in range(4):
        model = LogisticRegression(C=10, class_weight="balanced").fit(rows[:60], TRUTH[:60, column])
        np.testing.assert_allclose(found[:, column], model.predict_proba(rows)[:, 1], atol=1e-3)


@others
def test_a_method_says_why_it_cannot_learn_a_class_that_no_text_lacks(space, method):
    training = typed(space, 40)
    training.ticks[training.ticks[:, 1] == NO, 1] = UNKNOWN
    with pytest.raises(TooFewLabelsError, match="texts that don't"):
        METHODS[method].fit(training)


def test_suggestions_go_to_doubt_about_the_rare_class(space):
    training = typed(space, 60)
    probabilities = np.full((N, 4), 0.01)
    probabilities[0::2, 0] = probabilities[1::2, RARE] = 0.5
    probabilities[:200, RARE] = 0.01
    chosen = suggest_multi(space, training.unlabeled, training, probabilities, 10)
    assert np.mean(probabilities[chosen, RARE] == 0.5) > 3 * np.mean(probabilities[:, RARE] == 0.5)


def test_a_text_with_a_bulk_label_can_be_suggested(space):
    training = with_lasso(typed(space, 20), 2, 5)
    candidates = training.labeled[training.bulk]
    chosen = suggest_multi(space, candidates, training, np.zeros((N, 4)), 10)
    assert sorted(chosen) == sorted(candidates)
