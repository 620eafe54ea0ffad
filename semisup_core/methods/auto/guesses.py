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
from semisup_core.methods.training import NO_GUESS, Training

MAX_WEIGHED, MAX_TAUGHT = 10_000, 1_800
"""The guessed texts that the matrix is estimated on, and that become weak labels."""
CORPUS_WORTH = 30
"""The labels of each class that all the unlabeled texts count for. `auto` errs on them too."""
PRIOR_LABELS = 4
"""The labels of each class that the guesser's accuracy over all classes counts for."""
ROUNDS = 10
CHANCE_ERRORS = 4
"""Standard errors by which guesses must agree with `auto` beyond chance to be used at all."""


def fit_auto_with_guesses(training: Training) -> Auto:
    model: Auto = fit_auto(training)
    if training.guesses is None:
        return model
    rows = training.unlabeled[training.guesses[training.unlabeled] != NO_GUESS]
    rows = np.random.default_rng(0).permutation(rows)[:MAX_WEIGHED]
    if not len(rows):
        return model
    typed = ~training.bulk & (training.guesses[training.labeled] != NO_GUESS)
    on_labeled, truth = training.guesses[training.labeled[typed]], training.classes[typed]
    guesses, own = training.guesses[rows], model.predict_proba(training.space.texts.take(rows))
    if not (_beat_chance(own.argmax(axis=1), guesses) or _beat_chance(truth, on_labeled, 2)):
        return model
    likelihoods = confusion(own, guesses, truth, on_labeled).T[guesses]
    rows, classes = rows[:MAX_TAUGHT], (own * likelihoods).argmax(axis=1)[:MAX_TAUGHT]
    taught = replace(
        training,
        labeled=np.r_[training.labeled, rows],
        classes=np.r_[training.classes, classes],
        bulk=np.r_[training.bulk, np.ones(len(rows), bool)],
        unlabeled=np.setdiff1d(training.unlabeled, rows),
    )
    return fit_auto(taught)


def confusion(own: Floats, guesses: Ints, truth: Ints, on_labeled: Ints) -> Floats:
    """Return the chance of each guess (a column) for each true class (a row), by EM."""
    n_classes = own.shape[1]
    known, given = np.zeros((n_classes, n_classes)), np.eye(n_classes)[guesses]
    np.add.at(known, (truth, on_labeled), 1)
    accuracy = (np.trace(known) + 1.4) / (known.sum() + 2)
    prior = np.where(np.eye(n_classes), accuracy, (1 - accuracy) / (n_classes - 1))
    matrix: Floats = prior
    for _ in range(ROUNDS):
        posteriors = own * matrix.T[guesses]
        counts = (posteriors / posteriors.sum(axis=1, keepdims=True)).T @ given
        counts *= min(CORPUS_WORTH * n_classes / len(guesses), 1)
        counts += known + PRIOR_LABELS * prior
        matrix = counts / counts.sum(axis=1, keepdims=True)
    return matrix


def agreement_beyond_chance(answers: Ints, guesses: Ints) -> tuple[float, float]:
    """Return Cohen's kappa, and its standard error if the two were unrelated."""
    size = max(answers.max(), guesses.max()) + 1
    pairs = np.bincount(answers, minlength=size) @ np.bincount(guesses, minlength=size)
    chance = min(float(pairs) / len(answers) ** 2, 1 - 1e-9)
    kappa = (np.mean(answers == guesses) - chance) / (1 - chance)
    return float(kappa), float(np.sqrt(chance / (1 - chance) / len(answers)))


def _beat_chance(answers: Ints, guesses: Ints, errors: float = CHANCE_ERRORS) -> bool:
    if not len(answers):
        return False
    kappa, error = agreement_beyond_chance(answers, guesses)
    return kappa > errors * error
