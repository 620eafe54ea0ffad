"""An explanation as lines for a terminal."""

from collections.abc import Iterator

from semisup_core import documents
from semisup_core.explanation import sentences
from semisup_core.explanation.examples import Vote
from semisup_core.explanation.explanation import Background, Explanation
from semisup_core.explanation.sentences import percent, points, signed
from semisup_core.store.derived.classes import Class

WORDS_SHOWN = 10


def lines_of(explanation: Explanation) -> Iterator[str]:
    if explanation.labels is not None:
        yield f"All the classes that it gets: {', '.join(explanation.labels) or 'none'}."
    yield from _reasons(explanation)
    if background := explanation.background:
        yield from _contrast(background)
        yield from _bridge(background)
        yield from _wider_effects(background)


def _reasons(explanation: Explanation) -> Iterator[str]:
    fit, contributions = explanation.reasons.fit, explanation.reasons.contributions
    answer, runner_up = (
        f"{fit.classes[column].name} ({percent(contributions.probabilities[column])})"
        for column in (contributions.answer, contributions.runner_up)
    )
    verdict = f"says {answer}, then" if contributions.lead else f"can't choose between {answer} and"
    yield f"{fit.method.title} {verdict} {runner_up}."
    yield ""
    yield from _passages(explanation) if explanation.reasons.passages else _words(explanation)

    measure, examples = explanation.examples.measure, explanation.examples.examples
    if examples:
        yield ""
        yield f"The labeled examples that mattered. {sentences.MEASURES[measure]}"
    for example in examples:
        weight = sentences.weight(example, measure)
        yield f"  {weight:>6}  {_labeled(fit.classes[example.column], example.text)}"


def _passages(explanation: Explanation) -> Iterator[str]:
    yield "The passages that decided, the strongest first"
    for passage in explanation.reasons.passages:
        name = _short(explanation.reasons.fit.classes[passage.column].name, 14)
        yield f"  {name:<14}  {passage.text}" + (f" (page {passage.page})" if passage.page else "")


def _words(explanation: Explanation) -> Iterator[str]:
    contributions = explanation.reasons.contributions
    yield f"The answer's lead, in percentage points{'' if contributions.exact else ' (estimated)'}"
    shown, others = contributions.strongest(WORDS_SHOWN)
    yield from (f"  {points(each.part):>6}  {_short(each.word)}" for each in shown)
    unit = "part" if documents.has_cells(explanation.reasons.text) else "word"
    if others:
        yield f"  {points(others):>6}  (all other {unit}s)"
    yield f"  {points(contributions.start):>6}  (before any {unit})"
    yield f"  {points(contributions.lead):>6}  (in all)"
    if note := sentences.encoder_note(contributions):
        yield f"  {note}"


def _contrast(background: Background) -> Iterator[str]:
    notes = (
        [] if background.is_given else ["With no background, the unlabeled texts play its part."]
    )
    if words := background.words_seen_in("background"):
        notes.append(f"In no labeled text, but known from the rest: {_short(', '.join(words))}")
    if words := background.words_seen_in("nowhere"):
        notes.append(f"In no labeled text, and too rare elsewhere: {_short(', '.join(words))}")
    yield from ["", *notes] if notes else []
    yield from _vote("Without", background.contrast.without, background.classes)
    yield from _vote("With", background.contrast.with_background, background.classes)


def _vote(side: str, vote: Vote, classes: list[Class]) -> Iterator[str]:
    yield ""
    if not vote.neighbours:
        yield f"{side} the background: no answer, as no labeled text is at all like this one"
        return
    yield f"{side} the background: {classes[vote.answer].name}"
    yield "  similarity  vote"
    for near in vote.nearest:
        text = _labeled(classes[near.column], near.text)
        yield f"  {near.similarity:>10.2f}  {percent(near.share):>4}  {text}"


def _bridge(background: Background) -> Iterator[str]:
    contrast = background.contrast
    if not contrast.decompositions:
        return
    split = contrast.decompositions[contrast.clearest]
    neighbour = contrast.with_background.nearest[contrast.clearest]
    yield ""
    yield f"The bridge to “{_short(neighbour.text)}”"
    for link in split.links:
        yield f"  {signed(link.part):>6}  {link.query.word} – {link.neighbour.word}"
    if round(split.common, 2):
        yield f"  {signed(split.common):>6}  (pairs with a very common word)"
    yield f"  {signed(split.rest):>6}  (all other pairs)"
    yield f"  {neighbour.similarity:>6.2f}  (similarity)"
    for link in split.bridges[:1]:
        yield ""
        yield sentences.evidence(link)
        for passage in link.cooccurrence.passages if link.cooccurrence else ():
            yield f"  > {passage.text}"


def _wider_effects(background: Background) -> Iterator[str]:
    for word, sides in background.near_words.items():
        yield ""
        yield f"Nearest to “{_short(word)}”"
        for side, words in zip(("without", "with"), sides, strict=True):
            yield f"  {side:<8} {', '.join(near.word for near in words) or '(none)'}"
    yield ""
    yield from background.cases.summary


def _labeled(entry: Class, text: documents.Document) -> str:
    return f"{_short(entry.name, 14):<14}  {_short(documents.shown(text), 64)}"


def _short(text: documents.Document, most: int = 72) -> str:
    line = " ".join(documents.shown(text)[: 10 * most].split())
    return line if len(line) <= most else f"{line[: most - 1]}…"
