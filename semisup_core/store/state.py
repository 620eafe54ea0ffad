"""A project at one moment."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.store.checks import CheckSample, check_sample
from semisup_core.store.classes import Classes, derive_classes
from semisup_core.store.corpus import Corpus
from semisup_core.store.labels import Labels, derive_labels
from semisup_core.store.log import Log


@dataclass(frozen=True, eq=False)
class State:
    """Immutable, so threads can share it. The store makes a new one only after a change."""

    corpus: Corpus
    log: Log

    @cached_property
    def classes(self) -> Classes:
        return derive_classes(self.log)

    @cached_property
    def labels(self) -> Labels:
        return derive_labels(self.corpus, self.log, self.classes)

    @cached_property
    def by_row(self) -> Labels:
        """The labels with an entry for each row, which is that of its text's first copy."""
        return self.labels.by_row(self.corpus)

    @cached_property
    def checks(self) -> CheckSample:
        return check_sample(self.corpus, self.labels)

    @cached_property
    def labeled(self) -> Ints:
        """The positions of the examples that have a label, checks among them."""
        return np.flatnonzero(self.labels.present & self.corpus.is_example)

    @cached_property
    def open_rows(self) -> Ints:
        """The rows that are waiting for a label, and are not checks."""
        labels = self.by_row
        return np.flatnonzero(~(labels.present | labels.skipped | labels.unsure | labels.held_out))

    def label_name(self, position: int) -> str | None:
        class_id = int(self.labels.classes[position])
        return self.classes.name(class_id) if self.labels.present[position] else None

    def row_label_name(self, row: int) -> str | None:
        return self.label_name(int(self.corpus.positions_of_rows(row)))
