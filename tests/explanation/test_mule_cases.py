from collections import Counter

import numpy as np

from semisup_core.explanation import mule_cases as module
from semisup_core.explanation.explaining import Pair
from semisup_core.explanation.mule_cases import find_cases
from semisup_core.project.commands import Commands
from semisup_core.project.samples import SAMPLES
from semisup_core.reporting.packaging import model_of


def pair_of(workspace):
    state = workspace.state()
    return Pair.fit(workspace, state, workspace.space(state.corpus))


def test_the_cases_are_where_the_two_exported_models_differ(veterinary):
    pair, test = pair_of(veterinary), SAMPLES["veterinary"].load()["test"].rows
    texts, truth = [row.text for row in test], np.array([row.label for row in test])

    def answers(fit):
        model = model_of(veterinary, fit)
        is_level = np.ptp(model.predict_proba(texts), axis=1) == 0
        return np.where(is_level, None, model.predict(texts))

    before, after = answers(pair.without), answers(pair.with_background)
    found = find_cases(pair)
    assert found.n_known == len(test)
    assert found.counts["better"] == np.sum((after == truth) & (before != truth)) > 0
    assert found.counts["worse"] == np.sum((after != truth) & (before == truth))
    judged = [
        case for outcome in ("better", "worse", "still wrong") for case in found.cases[outcome]
    ]
    assert Counter(case.text for case in judged) == Counter(np.array(texts)[before != after])
    mule = next(case for case in found.cases["better"] if case.text == "british mule")
    assert (mule.with_background, mule.label, mule.new_words) == ("horse", "horse", ["mule"])


def test_checks_are_judged_and_a_large_pool_is_sampled(veterinary, monkeypatch):
    monkeypatch.setattr(module, "MAX_UNLABELED", 50)
    n_test = len(SAMPLES["veterinary"].load()["test"].rows)
    checks = Commands(veterinary).draw_checks(5)
    Commands(veterinary).label(checks, "horse")
    found = find_cases(pair_of(veterinary))
    assert (found.n_known, found.n_unlabeled) == (n_test + 5, 50)
    assert "of 50 unlabeled texts drawn at random" in found.summary[1]
