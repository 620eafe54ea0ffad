"""What each word, column or position of a document contributes to an answer or to the runner-up.

Nothing here looks inside a method. It is asked about the text with words left out, and its
answer's lead is shared among the words by their Shapley values.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from semisup_core.arrays import Bools, Floats
from semisup_core.documents import Document, FeatureRow, as_row, make_document, runs_of, spelled
from semisup_core.explanation.shapley import is_exact, shapley_values
from semisup_core.methods.training import Predictor, leads_of, thresholds_of
from semisup_core.space.encoders.view import Encoder
from semisup_core.space.tables.symbols import UNKNOWN_LETTER
from semisup_core.space.text.passages import Span, is_long
from semisup_core.space.text.terms import Terms
from semisup_core.space.text.words import fold
from semisup_core.space.views import Texts

WORDS_TO_COUNT = 400_000
WORDS_TO_ENCODE = 10_000
"""The summed lengths of the texts that a method is asked about, without and with the encoder."""
FEWEST_TRIALS, MOST_TRIALS = 128, 2048
TRIALS_PER_WORD = 8
MAX_CHARACTERS = 100_000
"""Of a text whose words are weighed one by one."""

STRETCHES, POSITIONS, MOST_WORDS = 14, 64, 40
"""The most players that a series, a sequence and a text each have."""
TRIALS = 1024


@dataclass(frozen=True)
class Contribution:
    word: str
    spans: tuple[Span, ...]
    """Every place where the text has the word, in any of its forms."""
    part: float
    """Towards the answer if positive, and towards the runner-up if negative."""


@dataclass(frozen=True)
class Contributions:
    """`start`, the words' parts and `rest` add up to `lead`."""

    answer: int
    runner_up: int
    probabilities: Floats
    lead: float
    """The answer's probability less the runner-up's, each measured from any threshold it has."""
    start: float
    """The lead with every word left out."""
    words: list[Contribution]
    """From the largest part to the most negative."""
    rest: float
    """The joint part of the words that were not weighed one by one."""
    exact: bool
    encoder: float | None
    """How much of `lead - start` came through the encoder, if the method has one."""

    def strongest(self, n: int) -> tuple[list[Contribution], float]:
        """Return the `n` largest contributions either way, in order, and the sum of the rest."""
        by_strength = sorted(self.words, key=lambda contribution: -abs(contribution.part))
        others = self.rest + sum(contribution.part for contribution in by_strength[n:])
        return sorted(by_strength[:n], key=lambda contribution: -contribution.part), others


def word_contributions(predictor: Predictor, terms: Terms, text: str) -> Contributions:
    """Return each word's Shapley value in the lead of the answer over the runner-up."""
    whole = Texts([text])
    probabilities = predictor.predict_proba(whole)[0]
    thresholds = thresholds_of(predictor)
    answer, runner_up = np.argsort(-leads_of(probabilities, thresholds), kind="stable")[:2].tolist()
    encoder = next((view for view in whole.known if isinstance(view, Encoder)), None)

    # The encoder reads a long text only once, and its part goes with the words not weighed.
    held = encoder if is_long(text) else None
    either = np.vstack([Texts([""])[held], whole[held]]) if held else np.empty(0)

    def leads(texts: Texts) -> Floats:
        scores = leads_of(predictor.predict_proba(texts).astype(np.float64), thresholds)
        return scores[:, answer] - scores[:, runner_up]

    def tried(strings: list[str], has_rest: Bools) -> Floats:
        return leads(Texts(strings, {held: either[has_rest.astype(int)]} if held else None))

    words = spans_by_word(terms, text)
    n_words = max(1, sum(map(len, words)))
    trials = (WORDS_TO_ENCODE if encoder and not held else WORDS_TO_COUNT) // n_words
    trials = int(np.clip(trials, FEWEST_TRIALS, MOST_TRIALS))

    weighed, others = words, []
    if len(text) > MAX_CHARACTERS:
        weighed, others = [], [*chain(*words)]
    elif not is_exact(len(words), trials):
        # Too many to try every way. Those that say least when alone are weighed as one.
        words = sorted(words, key=len, reverse=True)
        lone = [text[slice(*spans[0])] for spans in words[:MOST_TRIALS]]
        alone = tried(["", *lone], np.zeros(1 + len(lone), bool))
        strength = np.abs(alone[1:] - alone[0]) * np.log1p([*map(len, words[:MOST_TRIALS])])
        strongest = np.argsort(-strength, kind="stable")[: trials // TRIALS_PER_WORD]
        chosen = {index for index in strongest.tolist() if strength[index] > 1e-6}
        weighed = [spans for index, spans in enumerate(words) if index in chosen]
        others = [
            span for index, spans in enumerate(words) if index not in chosen for span in spans
        ]

    has_rest = bool(others or held)
    players = [*weighed, others] if has_rest else weighed
    masker = _Masker(text, players)
    parts = shapley_values(
        lambda kept: tried(masker.keeping(kept), kept[:, -1]), len(players), trials
    )
    (blank,) = masker.keeping(np.zeros((1, len(players)), bool))
    contributions = [
        Contribution(text[slice(*spans[0])], tuple(spans), part)
        for spans, part in zip(weighed, parts.tolist(), strict=False)
    ]

    through_encoder = None
    if encoder:
        # A game of two: the encoder reads the text or the blank, and so does all the rest.
        vectors = (either[::-1] if held else Texts([text, blank])[encoder])[[0, 1, 0, 1]]
        mixed = leads(Texts([text, text, blank, blank], {encoder: vectors}))
        through_encoder = float(mixed @ [0.5, -0.5, 0.5, -0.5])

    return Contributions(
        answer,
        runner_up,
        probabilities,
        lead=float(leads(whole)[0]),
        start=float(tried([blank], np.zeros(1, bool))[0]),
        words=sorted(contributions, key=lambda contribution: -contribution.part),
        rest=float(parts[-1]) if has_rest else 0.0,
        exact=is_exact(len(players), trials),
        encoder=through_encoder,
    )


def spans_by_word(terms: Terms, text: str) -> list[list[Span]]:
    """Return each distinct word's spans. In a script without spaces, a character is a word."""
    spans: dict[int | str, list[Span]] = {}
    reached = 0
    for start, end, column in terms.find(text):
        if start >= reached:
            word = fold(text[start:end]) if column is None else column
            spans.setdefault(word, []).append((start, end))
            reached = end
    return list(spans.values())


class _Masker:
    """A text in pieces, to be put together again with some players' words left out."""

    def __init__(self, text: str, players: list[list[Span]]) -> None:
        places = sorted((span, player) for player, spans in enumerate(players) for span in spans)
        edges = [0, *(edge for span, _ in places for edge in span), len(text)]
        self.pieces = np.array([text[a:b] for a, b in pairwise(edges)], dtype=object)
        self.owners = np.array([player for _, player in places], dtype=np.intp)

    def keeping(self, coalitions: Bools) -> list[str]:
        pieces = np.tile(self.pieces, (len(coalitions), 1))
        # A space, so that the characters on either side don't become a word.
        pieces[:, 1::2][~coalitions[:, self.owners]] = " "
        return ["".join(row) for row in pieces.tolist()]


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
        return scores[:, answer].astype(np.float64) - scores[:, runner_up]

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
    for spans in words[:MOST_WORDS]:
        yield _Player(row.text[slice(*spans[0])], spans=tuple(spans))
    if rest := tuple(span for spans in words[MOST_WORDS:] for span in spans):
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
