"""How many of a project's labels are checks, and what giving some back to training would do."""

from dataclasses import dataclass

import numpy as np

from semisup_core.assessment.statistics.intervals import wilson
from semisup_core.store.derived.checks import CHECK_EVERY
from semisup_core.store.state import State
from semisup_core.wording import counted


@dataclass(frozen=True, eq=False)
class CheckCount:
    state: State

    @property
    def n_checks(self) -> int:
        return int(self.state.labels.asked.sum())

    @property
    def usual(self) -> int:
        """How many checks the queue would have drawn for so many labels."""
        labels, order = self.state.labels, self.state.corpus.check_order
        return min(int(labels.protected[order].sum()) // CHECK_EVERY, self.n_checks)

    @property
    def starves_training(self) -> bool:
        """Whether most of the corpus, and most of its labels, are kept out of training."""
        labels = self.state.by_row
        n_held = int((labels.held_out & labels.present).sum())
        return (
            float(labels.held_out.mean()) > 0.5
            and 2 * n_held > int(labels.present.sum()) > CHECK_EVERY
        )

    def effect_of_keeping(self, keep: int) -> str:
        """Return what releasing all checks but `keep` does to training and to the estimate."""
        labels, order = self.state.labels, self.state.corpus.check_order
        checks = order[labels.asked[order]]
        before, after = (int(labels.independent[part].sum()) for part in (checks, checks[:keep]))
        gained = f"The model gains {counted(int(labels.present[checks[keep:]].sum()), 'label')}."
        if not after:
            return f"{gained} No answered check is left to measure its accuracy on."
        return (
            f"{gained} The checks that stay are still a random sample, so the estimate stays "
            f"fair. It rests on {after:,} answers in place of {before:,}, so it is good to "
            f"±{_margin(after)} points at worst, in place of ±{_margin(before)}."
        )


def _margin(n: int) -> int:
    low, high = wilson(0.5, n)
    return int(np.ceil(50 * (high - low)))
