"""All that is said of one text, as `semisup explain` prints it. The JSON's keys are a contract."""

from dataclasses import asdict, dataclass
from typing import Any

from semisup_core.documents import Document, has_cells, shown
from semisup_core.errors import SemisupError, TooFewLabelsError
from semisup_core.explanation.bridges import Link
from semisup_core.explanation.contributions import MAX_CHARACTERS
from semisup_core.explanation.examples import Examples, Vote
from semisup_core.explanation.explaining import Contrast, Pair, Reasons
from semisup_core.explanation.mule_cases import Cases, find_cases
from semisup_core.explanation.vocabulary import NearWord, SeenIn
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.views import Texts
from semisup_core.store.derived.classes import Class
from semisup_core.store.events import NONE
from semisup_core.wording import listed

NEAR_WORDS_FOR = 3

Facts = dict[str, Any]


@dataclass(frozen=True)
class Background:
    """What the background changes."""

    is_given: bool
    """If not, the unlabeled texts play its part."""
    classes: list[Class]
    contrast: Contrast
    near_words: dict[str, tuple[list[NearWord], list[NearWord]]]
    cases: Cases

    @classmethod
    def of(cls, pair: Pair, text: str) -> "Background":
        words = pair.vocabulary.background_first(text)[:NEAR_WORDS_FOR]
        return cls(
            pair.has_background,
            pair.with_background.classes,
            pair.contrast(text),
            {word: pair.nearest_words(word) for word in words},
            find_cases(pair),
        )

    def words_seen_in(self, where: SeenIn) -> list[str]:
        return [*dict.fromkeys(s.word for s in self.contrast.origins if s.seen_in == where)]


@dataclass(frozen=True)
class Explanation:
    reasons: Reasons
    examples: Examples
    background: Background | None
    """None for rows with features, for a very long text, and while there are too few labels."""
    labels: list[str] | None
    """All the classes that the text gets, where it can have several."""

    @classmethod
    def of(
        cls, workspace: Workspace, method: str, text: Document, name: str | None = None
    ) -> "Explanation":
        """Explain a text's class. With several classes, explain the one named or the likeliest."""
        state, given = workspace.state(), None
        if state.multi_label:
            scores = workspace.fit(method, state).score(Texts([text]))
            class_id = state.classes.id_of(name) if name else int(scores.ranked(0, 1)[0][0])
            if class_id == NONE:
                known = listed(entry.name for entry in state.classes.by_name)
                raise SemisupError(f"There is no class {name!r}. Choose one of {known}.")
            given = [*map(state.classes.name, scores.given_to(0))]
            state = state.about(class_id)
        elif name:
            raise SemisupError("--class is for projects in which a document has several classes.")
        fit = workspace.fit(method, state)
        reasons = Reasons.of(fit, text)
        if has_cells(text) or len(text) > MAX_CHARACTERS:
            return cls(reasons, reasons.weighed_examples(), None, given)
        try:
            background = Background.of(Pair.fit(workspace, fit.state, fit.training.space), text)
        except TooFewLabelsError:
            background = None
        return cls(reasons, reasons.weighed_examples(), background, given)

    def facts(self) -> Facts:
        fit, contributions = self.reasons.fit, self.reasons.contributions
        names = [entry.name for entry in fit.classes]
        background = self.background and _background_facts(self.background)
        # Plain `lsi` is the one method that has neighbours of its own, and crosses no bridge.
        side = "without" if fit.method.name == "lsi" else "with"
        return {
            "text": shown(self.reasons.text),
            "method": fit.method.name,
            "label": names[contributions.answer],
            "runner_up": names[contributions.runner_up],
            **({} if self.labels is None else {"labels": self.labels}),
            "probabilities": dict(zip(names, contributions.probabilities.tolist(), strict=True)),
            "lead": {
                "total": contributions.lead,
                "start": contributions.start,
                "words": [{"word": each.word, "part": each.part} for each in contributions.words],
                "other_words": contributions.rest,
                "exact": contributions.exact,
                "through_encoder": contributions.encoder,
            },
            "passages": [
                {"text": one.text, "start": one.start, "end": one.end, "page": one.page}
                | {"label": names[one.column]}
                for one in self.reasons.passages
            ],
            "examples": [
                {
                    "text": shown(example.text),
                    "label": names[example.column],
                    "part": example.part,
                    "measure": self.examples.measure,
                }
                for example in self.examples.examples
            ],
            "neighbours": background[side]["neighbours"] if background else [],
            "bridges": _bridges(self.background) if self.background and side == "with" else [],
            "background": background,
        }


def _background_facts(background: Background) -> Facts:
    contrast = background.contrast
    with_background = _vote_facts(contrast.with_background, background.classes)
    for neighbour, split in zip(
        with_background["neighbours"], contrast.decompositions, strict=True
    ):
        neighbour["pairs"] = [
            {**_pair_facts(link), "via": link.cooccurrence and link.cooccurrence.via}
            for link in split.links
        ]
        neighbour["other_pairs"] = split.common + split.rest
    return {
        "given": background.is_given,
        "new_words": background.words_seen_in("background"),
        "unknown_words": background.words_seen_in("nowhere"),
        "without": _vote_facts(contrast.without, background.classes),
        "with": with_background,
        "nearest_words": {
            word: {"without": [*map(asdict, without)], "with": [*map(asdict, with_all)]}
            for word, (without, with_all) in background.near_words.items()
        },
        "changed_answers": background.cases.counts,
    }


def _vote_facts(vote: Vote, classes: list[Class]) -> Facts:
    return {
        "label": classes[vote.answer].name if vote.neighbours else None,
        "neighbours": [
            {
                "text": neighbour.text,
                "label": classes[neighbour.column].name,
                "similarity": neighbour.similarity,
                "share": neighbour.share,
            }
            for neighbour in vote.nearest
        ],
    }


def _pair_facts(link: Link) -> Facts:
    return {"query_word": link.query.word, "neighbour_word": link.neighbour.word, "part": link.part}


def _bridges(background: Background) -> list[Facts]:
    """Each pair of words that meets beyond chance, once, for the nearest neighbour to have it."""
    bridges: dict[tuple[int, int], Facts] = {}
    for index, split in enumerate(background.contrast.decompositions):
        for link in split.bridges:
            if link.cooccurrence and link.cooccurrence.passages and not link.cooccurrence.via:
                facts = {
                    **_pair_facts(link),
                    "query_stem": link.query.stem,
                    "neighbour_stem": link.neighbour.stem,
                    "neighbour": index,
                    "meetings": link.cooccurrence.n_texts,
                    "thin": link.cooccurrence.is_thin,
                    "passages": [passage.whole for passage in link.cooccurrence.passages],
                }
                bridges.setdefault((link.query.column, link.neighbour.column), facts)
    return list(bridges.values())
