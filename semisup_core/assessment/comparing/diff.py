"""What changes if one model takes another's place."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import sqrt
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy.sparse.csgraph import connected_components

from semisup_core.arrays import Bools, Ints
from semisup_core.assessment.statistics.estimate import design_effect
from semisup_core.assessment.statistics.intervals import (
    Difference,
    Verdict,
    paired_difference,
    signed,
)
from semisup_core.documents import Document
from semisup_core.files.cells import LABEL_SEPARATOR, NONE_APPLIES
from semisup_core.files.labels.names import class_key, plain_number
from semisup_core.models.model import Model, classify
from semisup_core.models.model_file import ModelParts
from semisup_core.store.question import kind_for
from semisup_core.wording import counted, listed

Names: TypeAlias = frozenset[str]
"""The classes of one answer."""

MOSTLY = 2 / 3
"""The share of a class's rows that must go to one other, for that to pass for its successor."""
VERDICTS = {
    Verdict.BETTER: "The new model is better",
    Verdict.WORSE: "The new model is worse",
    Verdict.SAME: "The two are equally good",
    Verdict.UNCLEAR: "It is unclear which is better",
}


class ClassChange(NamedTuple):
    """How many rows each model gives a class, and how they do on those that are labeled as it."""

    name: str
    old: int
    new: int
    labeled: int
    fixed: int
    broken: int


@dataclass(frozen=True, eq=False)
class Diff:
    """Two models' answers for some rows, in classes that both know."""

    old: Sequence[Names]
    new: Sequence[Names]
    truth: Sequence[Names | None]
    is_learned: Bools
    families: Ints
    """A number that a row shares with its copies and its sibling passages."""
    notes: list[str]
    is_sampled: bool = False
    """Whether the labeled rows that changed stand for all that changed, and the rest for none."""

    @cached_property
    def changed(self) -> Bools:
        return ~_same(self.old, self.new)

    @cached_property
    def judged(self) -> Bools:
        is_labeled = np.array([names is not None for names in self.truth], bool)
        judged: Bools = is_labeled & ~self.is_learned
        return judged & self.changed if self.is_sampled else judged

    @cached_property
    def fixed(self) -> Bools:
        return self.judged & self.changed & _same(self.new, self.truth)

    @cached_property
    def broken(self) -> Bools:
        return self.judged & self.changed & _same(self.old, self.truth)

    @cached_property
    def difference(self) -> Difference | None:
        """The gain in the share of rows that are wholly right, if any label tells."""
        if not (judged := self.judged).any():
            return None
        fixed, broken, families = self.fixed[judged], self.broken[judged], self.families[judged]
        lead, stretch = paired_difference(fixed, broken), 1.0
        if len(np.unique(families)) < len(families):
            stretch = sqrt(design_effect(1.0 * fixed - broken, families))
        figures = lead.gain + stretch * (np.array([lead.gain, lead.low, lead.high]) - lead.gain)
        scale = self.changed[~self.is_learned].mean() if self.is_sampled else 1
        return Difference(*(scale * figures.clip(-1, 1)).tolist())

    @property
    def in_words(self) -> str:
        n_changed = self.changed.sum()
        words = f"The models disagree on {n_changed:,} of {counted(len(self.old), 'row')}."
        if (gain := self.difference) is None:
            why = " No label that is new to both says which is right." if n_changed else ""
            return words + why
        rows = counted(int(self.judged.sum()), "labeled row")
        among = "of those" if self.is_sampled else "that neither learned from"
        return (
            f"{VERDICTS[gain.verdict]}. The gain is {signed(gain.gain)} points (95% interval "
            f"{signed(gain.low)} to {signed(gain.high)}). {words} In the {rows} {among}, the new "
            f"one fixed {self.fixed.sum():,} and broke {self.broken.sum():,}."
        )

    def outcome(self, row: int) -> str:
        """Return what became of a row that changed, or nothing if no label tells."""
        if not self.judged[row]:
            return "learned from" if self.is_learned[row] else ""
        return "fixed" if self.fixed[row] else "broken" if self.broken[row] else "still wrong"

    def by_class(self) -> list[ClassChange]:
        """Return each class's change, the greatest loss first."""
        rows = [
            (self.truth[at] or frozenset(), self.old[at], self.new[at])
            for at in np.flatnonzero(self.judged).tolist()
        ]
        columns = (
            self.old,
            self.new,
            (truth for truth, _, _ in rows),
            (truth & new - old for truth, old, new in rows),
            (truth & old - new for truth, old, new in rows),
        )
        counts = [Counter(name for names in column for name in names) for column in columns]
        found = (ClassChange(name, *(one[name] for one in counts)) for name in set().union(*counts))
        return sorted(found, key=lambda one: (one.fixed - one.broken, one.name))


def spelled(names: Names | None) -> str:
    return "" if names is None else LABEL_SEPARATOR.join(sorted(names)) or NONE_APPLIES


def answers_of(parts: ModelParts, documents: list[Document]) -> list[Names]:
    """Return a model's answer for every document, however unsure it is."""
    labels_in = kind_for(parts.multi_label).labels_in
    found = classify(Model(parts), documents).names
    return [frozenset(() if answer is None else labels_in(answer)) for answer in found]


def diff_of(
    models: tuple[ModelParts, ModelParts],
    answers: tuple[list[Names], list[Names]],
    labels: Sequence[Iterable[str] | None],
    is_learned: Bools,
    families: Ints,
) -> Diff:
    """Compare the old model with the new. Classes that are one in either are taken as one."""
    (old, new), n_old = models, len(models[0].classes)
    used = {name for names in labels for name in names or ()}
    links = _links(old, new)
    guessed = _successors(old, new, links, answers, {*map(_key, used)})
    graph = np.zeros((n_old + len(new.classes),) * 2, bool)
    graph[:n_old, n_old:] = links | guessed
    groups = connected_components(graph, directed=False)[1]
    olds, news = np.array(old.classes, object), np.array(new.classes, object)
    titles, notes = {}, []
    for group in np.unique(groups):
        before, after = olds[groups[:n_old] == group], news[groups[n_old:] == group]
        titles[group] = " + ".join(after if len(after) == 1 or not len(before) else before)
        if not len(before) or not len(after):
            notes.append(
                f"Only the {'old' if len(before) else 'new'} model has {listed([*before, *after])}."
            )
        elif [*map(_key, before)] != [*map(_key, after)]:
            how = ", going by its rows" if guessed[groups[:n_old] == group].any() else ""
            notes.append(f"Took {listed(before)} for the new {listed(after)}{how}.")
    named = [titles[group] for group in groups]
    # A label may be in either model's terms, or in older ones.
    aliases = [*_aliases(old), *_aliases(new)]
    known = {alias: name for own, name in zip(aliases, named, strict=True) for alias in own}
    known |= zip(map(_key, [*old.classes, *new.classes]), named, strict=True)
    truth = _renamed(labels, {name: known.get(_key(name), name) for name in used})
    was = _renamed(answers[0], dict(zip(old.classes, named[:n_old], strict=True)))
    now = _renamed(answers[1], dict(zip(new.classes, named[n_old:], strict=True)))
    diff = Diff(was, now, truth, is_learned, families, notes)
    return replace(diff, is_sampled=bool(diff.judged.any() and diff.changed[diff.judged].all()))


def _links(old: ModelParts, new: ModelParts) -> Bools:
    """Return whether each old class is each new one, by its name or else by an alias."""
    olds, news = (np.array([*map(_key, parts.classes)], object) for parts in (old, new))
    same: Bools = olds[:, None] == news
    akin = np.array([[key in own for key in news] for own in _aliases(old)], bool)
    akin |= np.array([[key in own for key in olds] for own in _aliases(new)], bool).T
    links: Bools = same | (akin & ~(same.any(axis=1, keepdims=True) & same.any(axis=0)))
    return links


def _successors(
    old: ModelParts,
    new: ModelParts,
    links: Bools,
    answers: tuple[list[Names], list[Names]],
    labeled: set[str],
) -> Bools:
    """Return the renames and merges that show only in the answers, as of two separate projects.

    A class that the labels still have and that went to another old class was lost, not merged.
    """
    found = np.zeros_like(links)
    for at in np.flatnonzero(~links.any(axis=1)):
        rows = [now for was, now in zip(*answers, strict=True) if old.classes[at] in was]
        for name, n in Counter(name for now in rows for name in sorted(now)).most_common(1):
            is_gone = bool(labeled) and _key(old.classes[at]) not in labeled
            is_fresh = not links[:, column := new.classes.index(name)].any()
            found[at, column] = n >= MOSTLY * len(rows) and (is_fresh or is_gone)
    return found


def _aliases(parts: ModelParts) -> Sequence[Sequence[str]]:
    return parts.lineage.aliases or [()] * len(parts.classes)


def _key(name: str) -> str:
    return class_key(plain_number(name))


def _renamed(answers: Sequence[Iterable[str] | None], names: dict[str, str]) -> list[Any]:
    return [None if one is None else frozenset(map(names.__getitem__, one)) for one in answers]


def _same(these: Sequence[Names | None], those: Sequence[Names | None]) -> Bools:
    return np.array([a == b for a, b in zip(these, those, strict=True)], bool)
