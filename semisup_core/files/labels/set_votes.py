"""Counting answers of several classes: a majority for each class."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from semisup_core.files.labels.names import class_key
from semisup_core.files.labels.votes import SEMISUP, Answer
from semisup_core.files.table import Findings, Row
from semisup_core.wording import counted, listed


@dataclass
class _Voter:
    """One annotator's yes and no, by class key. A `whole` answer says no to every other class."""

    yes: dict[str, str] = field(default_factory=dict)
    no: set[str] = field(default_factory=set)
    whole: bool = False

    def says_no(self, key: str) -> bool:
        return key not in self.yes and (self.whole or key in self.no)


class SetCount:
    """Labels rows with the classes that more people gave than withheld."""

    def __init__(self, answers: Iterable[Answer], findings: Findings) -> None:
        self._findings = findings
        self._names: dict[str, str] = {}
        self._ties: Counter[str] = Counter()
        self._n_tied = 0
        asked: dict[str, None] = {}
        for answer in answers:
            asked |= dict.fromkeys(filter(None, [answer.about, *(answer.denied or ())]))
            for name in answer.classes:
                self._names.setdefault(class_key(name), name)
        for name in asked:
            self._names.setdefault(class_key(name), name)
        self.asked = tuple(asked)
        """The classes that some answer was asked about by name, or said no to."""

    def __call__(self, row: Row, answers: Sequence[Answer]) -> Row:
        """Return a row with the labels that these answers, the latest last, give it."""
        given = [answer for answer in answers if answer.is_given]
        given = [answer for answer in given if answer.annotator != SEMISUP] or given
        if not given:
            if excuse := next((answer.excuse for answer in answers if answer.excuse), ""):
                self._findings.unlabeled[excuse] += 1
            return row
        voters = _voters(given)
        chosen = {key: name for voter in voters.values() for key, name in voter.yes.items()}
        lead = {
            key: sum((key in voter.yes) - voter.says_no(key) for voter in voters.values())
            for key in (chosen if any(v.whole for v in voters.values()) else chosen | self._names)
        }
        if tied := [name for key, name in chosen.items() if not lead[key]]:
            self._ties.update(tied)
            self._n_tied += 1
        votes = tuple(
            (who, name)
            for who, voter in voters.items()
            if isinstance(who, str) and who != SEMISUP
            for name in voter.yes.values() or [""] * voter.whole
        )
        return replace(
            row,
            votes=votes,
            labels=tuple(name for key, name in chosen.items() if lead[key] > 0),
            unknown=tuple(self._names[key] for key in lead if not lead[key]),
            partial=all(answer.partial or answer.about for answer in given),
        )

    def note_ties(self) -> None:
        if self._n_tied:
            self._findings.note(
                f"In {counted(self._n_tied, 'row')} the annotators are tied on a class, which "
                f"stays unknown there: {listed(name for name, _ in self._ties.most_common())}."
            )


def _voters(answers: Sequence[Answer]) -> dict[str | int, _Voter]:
    latest = {
        (answer.annotator or place, class_key(answer.about)): answer
        for place, answer in enumerate(answers)
    }
    voters: dict[str | int, _Voter] = {}
    for (who, about), answer in latest.items():
        voter = voters.setdefault(who, _Voter())
        voter.yes |= {class_key(name): name for name in answer.classes}
        voter.no |= {about} if about else set(map(class_key, answer.denied or ()))
        voter.whole |= not about and answer.denied is None
    return voters
