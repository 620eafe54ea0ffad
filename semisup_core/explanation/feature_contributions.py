"""What each column, stretch of a series and position of a sequence contributes to an answer."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from semisup_core.arrays import Bools, Floats
from semisup_core.documents import Document, FeatureRow, as_row, make_document, runs_of, spelled
from semisup_core.explanation.contributions import Contribution, Contributions, spans_by_word
from semisup_core.explanation.shapley import is_exact, shapley_values
from semisup_core.methods.training import Predictor, leads_of, thresholds_of
from semisup_core.space.tables.symbols import UNKNOWN_LETTER
from semisup_core.space.text.terms import Terms
from semisup_core.space.views import Texts

STRETCHES, POSITIONS, WORDS = 14, 64, 40
"""The most players that a series, a sequence and a text each have."""
TRIALS = 1024


class _Player(NamedTuple):
    title: str
    columns: tuple[str, ...] = ()
    letters: tuple[int, int] = (0, 0)
    spans: tuple[tuple[int, int], ...] = ()


def feature_contributions(predictor: Predictor, terms: Terms, document: Document) -> Contributions:
    """Return Shapley values as for a text's words. A cell that is left out is a gap."""
    row = as_row(document)
    probabilities = predictor.predict_proba(Texts([document]))[0]
    thresholds = thresholds_of(predictor)
    answer, runner_up = np.argsort(-leads_of(probabilities, thresholds), kind="stable")[:2].tolist()
    players = [*_cells(row), *_positions(row), *_words(row, terms)]

    def leads(coalitions: Bools) -> Floats:
        left_out = ([players[at] for at in np.flatnonzero(~kept)] for kept in coalitions)
        texts = Texts([_without(row, some) for some in left_out])
        scores = leads_of(predictor.predict_proba(texts), thresholds)
        differences: Floats = scores[:, answer].astype(np.float64) - scores[:, runner_up]
        return differences

    trials = max(TRIALS, 4 * len(players))
    parts = shapley_values(leads, len(players), trials).tolist()
    found = [Contribution(p.title, p.spans, part) for p, part in zip(players, parts, strict=True)]
    return Contributions(
        answer,
        runner_up,
        probabilities,
        lead=float(leads(np.ones((1, len(players)), bool))[0]),
        start=float(leads(np.zeros((1, len(players)), bool))[0]),
        words=sorted(found, key=lambda contribution: -contribution.part),
        rest=0.0,
        exact=is_exact(len(players), trials),
        encoder=None,
    )


def _cells(row: FeatureRow) -> Iterator[_Player]:
    runs = runs_of(row.names)
    for run in runs:
        size = -(-len(run) // STRETCHES)
        for names in (run[at : at + size] for at in range(0, len(run), size)):
            yield _Player(" to ".join(dict.fromkeys([names[0], names[-1]])), tuple(names))
    in_runs = {name for run in runs for name in run}
    for name, cell in row.cells.items():
        if name not in in_runs and cell is not None:
            yield _Player(name if isinstance(cell, tuple) else f"{name}: {spelled(cell)}", (name,))


def _positions(row: FeatureRow) -> Iterator[_Player]:
    for letters in filter(None, row.sequences.values()):
        size = -(-len(letters) // POSITIONS)
        for start in range(0, len(letters), size):
            end = min(start + size, len(letters))
            title = f"{letters[start]} at {end}" if size == 1 else f"positions {start + 1}–{end}"
            yield _Player(title, letters=(start, end))


def _words(row: FeatureRow, terms: Terms) -> Iterator[_Player]:
    words = sorted(spans_by_word(terms, row.text), key=len, reverse=True)
    for spans in words[:WORDS]:
        yield _Player(row.text[slice(*spans[0])], spans=tuple(spans))
    if rest := tuple(span for spans in words[WORDS:] for span in spans):
        yield _Player("the other words", spans=rest)


def _without(row: FeatureRow, players: list[_Player]) -> Document:
    def hidden(string: str, spans: list[tuple[int, int]], blank: str) -> str:
        characters = [*string]
        for start, end in spans:
            characters[start:end] = blank * (end - start)
        return "".join(characters)

    stretches = [player.letters for player in players]
    return make_document(
        hidden(row.text, [span for player in players for span in player.spans], " "),
        row.names,
        (row.cells | dict.fromkeys(name for one in players for name in one.columns)).values(),
        {name: hidden(own, stretches, UNKNOWN_LETTER) for name, own in row.sequences.items()},
    )
