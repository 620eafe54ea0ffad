"""Views turn texts into matrices, and a batch of texts remembers the views taken of it.

This is what keeps prediction on one path. A classifier asks `texts[view]` for the matrix it
needs: the corpus answers from its cache, and new texts are run through the same view.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Protocol, TypeVar
from weakref import WeakKeyDictionary

from semisup_core.arrays import Ints
from semisup_core.documents import Document, FeatureRow, as_row, text_of
from semisup_core.space.text.words import Pieces

M_co = TypeVar("M_co", covariant=True)
M = TypeVar("M")


class View(Protocol[M_co]):
    """A record that gives each text one row, which never depends on the other texts."""

    def compute(self, texts: "Texts") -> M_co: ...


class Texts:
    """A batch of texts with the matrices computed from them so far."""

    def __init__(
        self, documents: Sequence[Document], known: Mapping[View[Any], Any] | None = None
    ) -> None:
        self.documents = documents
        # Weak, so that a view made for one fit takes its matrix with it when it goes.
        self.known: WeakKeyDictionary[View[Any], Any] = WeakKeyDictionary(known or {})

    def __len__(self) -> int:
        return len(self.documents)

    def __getitem__(self, view: View[M]) -> M:
        if view not in self.known:
            self.known[view] = self._compute(view)
        matrix: M = self.known[view]
        return matrix

    @cached_property
    def prose(self) -> list[str]:
        """Each document's text, without its cells."""
        return [*map(text_of, self.documents)]

    @cached_property
    def pieces(self) -> Pieces:
        return Pieces(self.prose)

    def feature_rows(self) -> Iterator[FeatureRow]:
        return map(as_row, self.documents)

    def take(self, rows: Ints | slice) -> "Texts":
        """Return these rows as a batch of their own, which reuses what this one knows."""
        return _Rows(self, rows)

    def _compute(self, view: View[Any]) -> Any:
        return view.compute(self)


class _Rows(Texts):
    def __init__(self, whole: Texts, rows: Ints | slice) -> None:
        documents = whole.documents
        super().__init__(
            documents[rows] if isinstance(rows, slice) else [documents[at] for at in rows.tolist()]
        )
        self._whole = whole
        self._rows = rows

    def _compute(self, view: View[Any]) -> Any:
        known = self._whole.known.get(view)
        return view.compute(self) if known is None else known[self._rows]
