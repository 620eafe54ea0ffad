"""Learning from another model's guesses, as far as the labels bear them out.

The guesser is an annotator with a confusion matrix (Dawid and Skene, 1979). It is estimated from
the labels, and from how the guesses fall beside `auto`'s own probabilities. Each guessed text then
gets its likeliest class as a weak label, so the fitted model needs no guesses.
"""

from dataclasses import replace

import numpy as np

from semisup_core.arrays import Floats, Ints
from semisup_core.methods.auto.fit import fit_auto
from semisup_core.methods.auto.model import Auto
from semisup_core.methods.auto.parameters import DEFAULTS, Parameters
from semisup_core.methods.training import NO_GUESS, Training


def fit_auto_with_guesses(training: Training, params: Parameters = DEFAULTS) -> Auto:
    model: Auto = fit_auto(training, params)
    if training.guesses is None:
        return model
    rows = training.unlabeled[training.guesses[training.unlabeled] != NO_GUESS]
    rows = np.random.default_rng(0).permutation(rows)[: params.max_guesses_weighed]
    if not len(rows):
        return model
    typed = ~training.bulk & (training.guesses[training.labeled] != NO_GUESS)
    on_labeled, truth = training.guesses[training.labeled[typed]], training.classes[typed]
    guesses, own = training.guesses[rows], model.predict_proba(training.space.texts.take(rows))
    is_like_auto = _beat_chance(own.argmax(axis=1), guesses, params.chance_errors)
    if not (is_like_auto or _beat_chance(truth, on_labeled, 2)):
        return model
    likelihoods = confusion(own, guesses, truth, on_labeled, params).T[guesses]
    rows = rows[: params.max_guesses_taught]
    classes = (own * likelihoods).argmax(axis=1)[: len(rows)]
    taught = replace(
        training,
        labeled=np.r_[training.labeled, rows],
        classes=np.r_[training.classes, classes],
        bulk=np.r_[training.bulk, np.ones(len(rows), bool)],
        unlabeled=np.setdiff1d(training.unlabeled, rows),
    )
    return fit_auto(taught, params)


def confusion(
    own: Floats, guesses: Ints, truth: Ints, on_labeled: Ints, params: Parameters = DEFAULTS
) -> Floats:
    """Return the chance of each guess (a column) for each true class (a row), by EM."""
    n_classes = own.shape[1]
    known, given = np.zeros((n_classes, n_classes)), np.eye(n_classes)[guesses]
    np.add.at(known, (truth, on_labeled), 1)
    accuracy = (np.trace(known) + 1.4) / (known.sum() + 2)
    prior = np.where(np.eye(n_classes), accuracy, (1 - accuracy) / (n_classes - 1))
    matrix: Floats = prior
    for _ in range(params.guess_rounds):
        posteriors = own * matrix.T[guesses]
        counts = (posteriors / posteriors.sum(axis=1, keepdims=True)).T @ given
        counts *= min(params.corpus_worth * n_classes / len(guesses), 1)
        counts += known + params.guesser_prior_labels * prior
        matrix = counts / counts.sum(axis=1, keepdims=True)
    return matrix


def agreement_beyond_chance(answers: Ints, guesses: Ints) -> tuple[float, float]:
    """Return Cohen's kappa, and its standard error if the two were unrelated."""
    size = max(answers.max(), guesses.max()) + 1
    pairs = np.bincount(answers, minlength=size) @ np.bincount(guesses, minlength=size)
    chance = min(float(pairs) / len(answers) ** 2, 1 - 1e-9)
    kappa = (np.mean(answers == guesses) - chance) / (1 - chance)
    return float(kappa), float(np.sqrt(chance / (1 - chance) / len(answers)))


def _beat_chance(answers: Ints, guesses: Ints, errors: float) -> bool:
    if not len(answers):
        return False
    kappa, error = agreement_beyond_chance(answers, guesses)
    return kappa > errors * error
