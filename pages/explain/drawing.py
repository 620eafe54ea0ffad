"""Explanations as HTML. The templates in `sheets/` escape everything that they are given."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from semisup_core.documents import Document, has_cells, shown, text_of
from semisup_core.explanation import sentences
from semisup_core.explanation.examples import Examples
from semisup_core.explanation.explaining import Pair, Reasons
from semisup_core.figures import figure
from semisup_core.labeling.cards import typical_of
from semisup_core.models.fit import Fit
from semisup_core.palette import NO_CLASS
from semisup_core.project.samples import Sample
from semisup_core.space.views import Texts

WORDS_SHOWN = 10


class _Place(NamedTuple):
    start: int
    end: int
    part: float


def other_text(pair: Pair) -> str:
    """What plays the background's part."""
    return "background" if pair.has_background else "unlabeled text"


def answer_html(fit: Fit, text: Document, sample: Sample | None = None) -> str:
    scores = fit.score(Texts([text]))
    probabilities, first = scores.probabilities[0], scores.columns[0]
    second = next(at for at in np.argsort(-probabilities, kind="stable") if at != first)
    return _render(
        "answer",
        title=fit.method.title,
        sample=sample,
        answer=fit.classes[first],
        runner_up=fit.classes[second],
        probabilities=probabilities[[first, second]],
        threshold=None if scores.thresholds is None else scores.thresholds[first],
        is_tie=probabilities[first] == probabilities[second],
    )


def contrast_html(pair: Pair, text: str) -> str:
    return _render(
        "contrast",
        text=text,
        contrast=pair.contrast(text),
        classes=pair.with_background.classes,
        other_text=other_text(pair),
    )


def reasons_html(reasons: Reasons, examples: Examples) -> str:
    contributions = reasons.contributions
    strongest, others = contributions.strongest(WORDS_SHOWN)
    places = [
        _Place(*span, contribution.part)
        for contribution in contributions.words
        for span in contribution.spans
    ]
    rivals = (reasons.fit.classes[at].id for at in (contributions.answer, contributions.runner_up))
    beside = tuple(line for rival in rivals for line in typical_of(reasons.fit.state, rival))
    return _render(
        "reasons",
        text=reasons.text,
        figure=has_cells(reasons.text) and Markup(figure(reasons.text, beside)),
        places=sorted(place for place in places if abs(place.part) > 0.0005),
        passages=reasons.passages,
        prose=text_of(reasons.text),
        contributions=contributions,
        shown=strongest,
        others=others,
        examples=examples,
        classes=reasons.fit.classes,
    )


def near_words_html(pair: Pair, word: str) -> str:
    without, with_background = pair.nearest_words(word)
    return _render(
        "near_words",
        word=word,
        without=without,
        with_background=with_background,
        other_text=other_text(pair),
    )


def _pieces(text: str, marks: Iterable[Any]) -> Iterator[tuple[str, Any]]:
    """A text in pieces, each with the mark that has its `start` and `end`, or with None."""
    reached = 0
    for mark in marks:
        if mark.end > reached:
            yield text[reached : mark.start], None
            yield text[max(reached, mark.start) : mark.end], mark
            reached = mark.end
    yield text[reached:], None


def _render(sheet: str, **values: Any) -> str:
    return _sheets.get_template(f"{sheet}.html").render(values)


_sheets = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("sheets")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
_sheets.globals.update(measures=sentences.MEASURES, no_colour=NO_CLASS)
_sheets.filters.update(
    shown=shown,
    pieces=_pieces,
    encoder_note=sentences.encoder_note,
    evidence=sentences.evidence,
    percent=sentences.percent,
    points=sentences.points,
    signed=sentences.signed,
    weight=sentences.weight,
)
