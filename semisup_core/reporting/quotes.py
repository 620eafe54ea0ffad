"""The texts that the user has pinned as quotes."""

from collections import defaultdict
from html import unescape

from semisup_core.documents import Document, shown
from semisup_core.store.events import NONE, Kind
from semisup_core.store.state import State


def quoted(text: Document) -> str:
    """Return a text as it is quoted. Many sources write & as &amp;."""
    return " ".join(unescape(shown(text)).split())


def pinned_rows(state: State) -> dict[int, int]:
    """Return the class that each pinned row is a quote for, the oldest first."""
    log, events = state.log, state.log.where(Kind.QUOTE)
    rows = state.corpus.rows_of_keys(log["text_key"][events]).tolist()
    pins = dict(zip(rows, state.classes.current[log["class_id"][events]].tolist(), strict=True))
    return {row: class_id for row, class_id in pins.items() if NONE not in (row, class_id)}


def quotes_of(state: State) -> dict[int, list[str]]:
    """Return the quotes by class id."""
    quotes = defaultdict(list)
    for row, class_id in pinned_rows(state).items():
        quotes[class_id].append(quoted(state.corpus.examples[row]))
    return dict(quotes)
