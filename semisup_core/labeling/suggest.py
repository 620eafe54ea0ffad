"""What to label next: texts that stand for many others which no label stands for yet.

Each choice is the text that most raises the corpus's coverage, where a text is covered as far as
it resembles a chosen one, and counts for as much as the model is unsure of it.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from semisup_core.arrays import UNKNOWN, YES, Floats, Ints
from semisup_core.errors import TooFewLabelsError
from semisup_core.labeling.filters import NO_FILTER, Filter
from semisup_core.methods.auto.guesses import agreement_beyond_chance
from semisup_core.methods.training import NO_GUESS, Training
from semisup_core.models.fit import Fit, teaching_positions
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.space import Space
from semisup_core.store.events import NONE
from semisup_core.store.state import State

SAMPLE = 2_500
MAX_LABELED = 2_000
RADIUS = 0.5
NEAR_COPY = 0.95
FOCUS = 2
"""The power of a text's doubt, with several classes. More goes to the borders of the rare classes,
and less over the whole corpus."""


def suggested_rows(
    workspace: Workspace, n: int, state: State, space: Space, within: Filter = NO_FILTER
) -> Ints:
    """Return the `n` open rows whose labels would teach the most, the best first."""
    fit = None
    with suppress(TooFewLabelsError):
        fit = workspace.fit("auto", state, space)
    passes = within.rows(workspace, state.corpus)
    candidates = state.open_rows[passes[state.open_rows]]
    if state.earlier and state.condition != NONE:
        earlier = state.earlier
        has = np.isin(state.corpus.ids, earlier.corpus.ids[earlier.has_class(state.condition)])
        likely = candidates[state.corpus.by_row(fit.is_asked if fit else has)[candidates]]
        candidates = likely if len(likely) else candidates
    if within and not len(candidates):
        return candidates
    n, others = min(n, len(candidates)), _doubts_of_others(workspace, state)
    if fit is None:
        taught = np.unique(state.corpus.rows[teaching_positions(state)])
        return suggest(space, candidates, np.setdiff1d(taught, candidates), None, n, others=others)
    if fit.training.multi_label:
        return suggest_multi(space, candidates, fit.training, fit.scores.centred, n, others=others)
    labeled, guesses = np.unique(fit.training.labeled), fit.training.guesses
    probabilities = fit.scores.probabilities
    return suggest(space, candidates, labeled, probabilities, n, guesses=guesses, others=others)


def _doubts_of_others(workspace: Workspace, state: State) -> list[Floats]:
    """Return how much each row's reading would tell each other question, from 0 to 1."""
    doubts = []
    for other in workspace.others():
        corpus = other.state().corpus
        # A space that is not at hand is not worth waiting for.
        if other.results.holds(other.space_job(), corpus) and (fit := other.fit_if_any("auto")):
            corpus, is_open = fit.state.corpus, fit.is_asked & ~fit.state.labels.protected
            own = np.minimum(2 * (1 - fit.scores.confidences), 1)[corpus.rows] * is_open
            at = corpus.positions_of(state.corpus.by_row(state.corpus.ids))
            doubts.append(np.append(own, 0)[at])
    return doubts


def second_looks(state: State, fit: Fit, n: int) -> Ints:
    """Return up to `n` labeled rows that likely have a class made since, the likeliest first."""
    if not fit.training.multi_label:
        return np.arange(0)
    labels = state.by_row
    rows = np.flatnonzero(labels.protected & ~(labels.held_out | labels.skipped | labels.unsure))
    columns = np.flatnonzero(state.classes.current[fit.class_ids] == fit.class_ids)
    ticks = state.answers.of(state.corpus.positions_of_rows(rows), fit.class_ids[columns])
    cells = np.ix_(rows, columns)
    is_likely = (ticks == UNKNOWN) & fit.scores.answers[cells]
    likelihood = (is_likely * fit.scores.probabilities[cells]).max(axis=1, initial=0)
    order = np.argsort(-likelihood, kind="stable")[:n]
    return rows[order][: np.count_nonzero(likelihood)]


def suggest(
    space: Space,
    candidates: Ints,
    labeled: Ints,
    probabilities: Floats | None,
    n: int,
    seed: int = 0,
    guesses: Ints | None = None,
    others: Sequence[Floats] = (),
) -> Ints:
    """Return up to `n` of `candidates`, the most useful first.

    `labeled` also holds rows that were handed out and await their label. `probabilities` has a
    row for each example, and is None before there is a model. A text also counts as unsure
    where good `guesses` look wrong.
    """
    if probabilities is None:
        return _choose(space, candidates, labeled, lambda rows: np.ones(len(rows)), n, seed, others)

    def uncertainty(rows: Ints) -> Floats:
        own = _uncertainty(probabilities[rows])
        return (
            own if guesses is None else np.maximum(own, _doubt(probabilities[rows], guesses[rows]))
        )

    return _choose(space, candidates, labeled, uncertainty, n, seed, others)


def suggest_multi(
    space: Space,
    candidates: Ints,
    training: Training,
    probabilities: Floats,
    n: int,
    seed: int = 0,
    others: Sequence[Floats] = (),
) -> Ints:
    """Return up to `n` of `candidates` where a document can have several classes.

    Doubt about a class counts for more, the fewer typed labels have it. A candidate with a bulk
    label may be chosen, since that label leaves the other classes open.
    """
    rarity = 1 / (1 + np.sum(training.ticks[~training.bulk] == YES, axis=0))

    def uncertainty(rows: Ints) -> Floats:
        doubts: Floats = (probabilities[rows] * (1 - probabilities[rows])) @ rarity
        # At most 1, as the penalty for near copies expects.
        return (doubts / max(doubts.max(), 1e-12)) ** FOCUS

    labeled = np.setdiff1d(training.labeled, candidates)
    return _choose(space, candidates, labeled, uncertainty, n, seed, others)


def _choose(
    space: Space,
    candidates: Ints,
    labeled: Ints,
    uncertainty_of: Callable[[Ints], Floats],
    n: int,
    seed: int,
    others: Sequence[Floats],
) -> Ints:
    rng = np.random.default_rng([seed, len(labeled)])
    rows = rng.permutation(np.setdiff1d(candidates, labeled))
    chosen: list[int] = []
    for start in range(0, len(rows), SAMPLE):
        if len(chosen) >= n:
            break
        sample = rows[start : start + SAMPLE]
        covering = np.r_[rng.permutation(labeled)[:MAX_LABELED], chosen].astype(np.int64)
        uncertainty = np.mean([uncertainty_of(sample), *(one[sample] for one in others)], axis=0)
        chosen += sample[
            _greedy_cover(space, sample, covering, uncertainty, n - len(chosen))
        ].tolist()
    return np.array(chosen, np.int64)


def _uncertainty(probabilities: Floats) -> Floats:
    """Return 1 less the margin between each row's two likeliest classes."""
    second, first = np.partition(probabilities, -2, axis=1)[:, -2:].T
    uncertainty: Floats = 1 - (first - second)
    return uncertainty


def _doubt(probabilities: Floats, guesses: Ints) -> Floats:
    """Return 1 where the model differs from a guess, scaled by how much the two agree elsewhere."""
    answers, is_guessed = probabilities.argmax(axis=1), guesses != NO_GUESS
    if not is_guessed.any():
        return np.zeros(len(guesses))
    kappa, _ = agreement_beyond_chance(answers[is_guessed], guesses[is_guessed])
    doubts: Floats = (is_guessed & (answers != guesses)) * np.clip(2 * kappa, 0, 1)
    return doubts


def _greedy_cover(
    space: Space, sample: Ints, covering: Ints, uncertainty: Floats, n: int
) -> list[int]:
    points = _positions(space, sample)
    similarity = _kernel(points @ points.T)
    coverage = _kernel((points @ _positions(space, covering).T).max(axis=1, initial=-1))
    uncertainty = uncertainty.astype(np.float32)
    gains = np.maximum(similarity - coverage, 0) @ uncertainty
    topics = space.texts[space.features.topics][sample]
    penalty = np.zeros(len(sample))
    chosen = []
    for _ in range(min(n, len(sample))):
        best = int(np.argmax(gains - penalty))
        chosen.append(best)
        # Near copies come only when nothing else is left.
        penalty[topics @ topics[best] > NEAR_COPY] += len(sample)
        penalty[best] = np.inf
        raised = np.flatnonzero(similarity[best] > coverage)
        old, new = coverage[raised, None], similarity[best, raised, None]
        gains -= uncertainty[raised] @ (np.clip(similarity[raised], old, new) - old)
        coverage[raised] = new[:, 0]
    return chosen


def _positions(space: Space, rows: Ints) -> Floats:
    return space.texts[space.features.position][rows]


def _kernel(cosines: Floats) -> Floats:
    similarity: Floats = np.exp((cosines - 1) / RADIUS)
    return similarity
