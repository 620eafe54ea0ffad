"""The documents of a project that are references, and which of them are duplicates."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from semisup_core.arrays import Ints
from semisup_core.files.columns.citation import Citation, citation_of, holds_references
from semisup_core.labeling.finding.duplicates import originals_of
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.corpus import Corpus
from semisup_core.store.events import Kind


@dataclass(frozen=True, eq=False)
class References:
    corpus: Corpus
    citations: dict[int, Citation]
    """By document id. A project of other texts has none."""
    apart: frozenset[int] = frozenset()
    """The ids of those that the user has said are no duplicates."""

    @cached_property
    def duplicates(self) -> dict[int, int]:
        """For the id of each duplicate, that of the copy which is kept: the first full one."""
        ids = sorted(self.citations, key=lambda id_: not self.citations[id_].abstract)
        apart = {at for at, id_ in enumerate(ids) if id_ in self.apart}
        originals = originals_of([self.citations[id_] for id_ in ids], apart)
        return {id_: ids[at] for id_, at in zip(ids, originals, strict=True) if id_ != ids[at]}

    @cached_property
    def original_rows(self) -> Ints:
        """For each row, the row that is read in its place, which is mostly itself."""
        corpus, n_rows = self.corpus, self.corpus.n_rows
        if not self.duplicates:
            return np.arange(n_rows)
        pairs = np.array([*self.duplicates.items()])
        copies, kept = corpus.rows[corpus.positions_of(pairs.ravel())].reshape(-1, 2).T
        links = sparse.csr_array((np.ones(len(kept)), (copies, kept)), (n_rows, n_rows))
        groups: Ints = connected_components(links, directed=False)[1]
        originals: Ints = np.unique(groups, return_index=True)[1]
        originals[groups[kept]] = kept
        return originals[groups]


def references_of(workspace: Workspace, corpus: Corpus) -> References:
    def read() -> References:
        layouts = [entry.layout for entry in workspace.imports() if entry.holds_examples]
        if not any(map(holds_references, layouts)):
            return References(corpus, {})
        ids = set(corpus.ids[corpus.is_example].tolist())
        found = {
            original.id: citation_of(original.cells)
            for original in workspace.store.originals()
            if original.id in ids
        }
        return References(
            corpus, {id_: one for id_, one in found.items() if one.title or one.abstract}
        )

    references = corpus.memo.get("references", read)
    if not references.citations:
        return references
    log = workspace.state().log
    apart = frozenset(log["document"][log.where(Kind.KEEP_APART)].tolist())
    return corpus.memo.get(("references", apart), lambda: replace(references, apart=apart))
