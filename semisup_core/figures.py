"""A row with features as people look at it: lines, blocks of letters, and a small table."""

from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from html import escape
from itertools import zip_longest
from statistics import fmean
from typing import Any, NamedTuple

from semisup_core.documents import Cell, Document, as_row, make_document, spelled

WIDTH, HEIGHT, MOST_POINTS = 640, 150, 400
LINE = "#7d8590"
"""It shows on a light page and on a dark one, which an image can't tell apart."""
BLOCK, MOST_LETTERS, MOST_CELLS, MOST_CHARACTERS = 10, 1_000, 60, 5_000
SMALL = "font-size:.75rem;font-weight:400;opacity:.75;line-height:1.3"


class Beside(NamedTuple):
    """Another row, whose series are drawn as dashed lines, or as faint ones if it is of a crowd."""

    title: str
    colour: str
    document: Document
    faint: bool = False


@lru_cache(maxsize=512)  # The desk asks for the same cards after every key.
def figure(document: Document, beside: tuple[Beside, ...] = (), colour: str = LINE) -> str:
    """Return a row as HTML, in which all that came from the user is escaped."""
    row, others = as_row(document), [(one, as_row(one.document).series()) for one in beside]
    parts = [f'<div dir="auto">{escape(row.text[:MOST_CHARACTERS])}</div>'] * bool(row.text)
    for name, values in row.series().items():
        alike = [(one, own[name]) for one, own in others if name in own]
        parts.append(_chart(name, values, colour, alike))
    parts += map(_blocks, row.sequences.values())
    parts.append(_table(row.singles()))
    return f'<div class="figure" style="display:grid;gap:.5rem">{"".join(parts)}</div>'


def centroid(documents: Sequence[Document]) -> Document:
    """Return the row of mean numbers, and of the commonest categories and letters."""
    rows = [*map(as_row, documents)]
    tables = [row.cells for row in rows]
    cells = {name: _mean([each.get(name) for each in tables]) for name in rows[0].names}
    sequences = {
        name: "".join(map(_commonest, zip_longest(*letters, fillvalue="")))
        for name in rows[0].sequences
        for letters in [[row.sequences.get(name, "")[:MOST_LETTERS] for row in rows]]
    }
    return make_document("", rows[0].names, cells.values(), sequences)


def _mean(cells: list[Cell]) -> Cell:
    if vectors := [cell for cell in cells if isinstance(cell, tuple)]:
        return tuple(map(fmean, zip(*vectors, strict=False)))
    filled = [cell for cell in cells if cell is not None]
    numbers = [cell for cell in filled if isinstance(cell, float)]
    if 2 * len(numbers) > len(filled):
        return float(f"{sum(numbers) / len(numbers):.6g}")
    return _commonest(filled) if filled else None


def _commonest(values: Sequence[Any]) -> Any:
    return Counter(values).most_common(1)[0][0]


def _chart(
    name: str,
    values: list[float | None],
    colour: str,
    others: list[tuple[Beside, list[float | None]]],
) -> str:
    known = [v for line in (values, *(own for _, own in others)) for v in line if v is not None]
    low, high = min(known), max(known)

    def line(series: list[float | None], style: str) -> str:
        points = " ".join(
            f"{WIDTH * at / max(len(series) - 1, 1):.0f},"
            f"{4 + (HEIGHT - 8) * (high - value) / (high - low or 1):.1f}"
            for at, value in [*enumerate(series)][:: len(series) // MOST_POINTS + 1]
            if value is not None
        )
        return f'<polyline points="{points}" vector-effect="non-scaling-stroke" {style}/>'

    dashed = 'stroke-width="1.6" stroke-dasharray="5 3"'
    # The larger the crowd, the fainter each line, so that it never adds up to a solid band.
    faint = f'stroke-width="1" opacity="{0.6 / max(len(others), 1) ** 0.4:.2f}"'
    lines = [
        line(own, f'stroke="{one.colour}" {faint if one.faint else dashed}') for one, own in others
    ]
    lines.append(line(values, f'stroke="{colour}" stroke-width="2.6"'))
    # An image, since Streamlit strips an <svg> from a page.
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" fill="none" '
        f'stroke-linejoin="round">{"".join(lines)}</svg>'
    )
    keys = "".join(
        f' &ensp;<b style="color:{shade}">●</b>&nbsp;{escape(title)}'
        for title, shade in dict.fromkeys(one[:2] for one, _ in others)
    )
    # The axes are HTML, whose numbers keep their size when the image shrinks.
    ends = f"{SMALL};display:flex;justify-content:space-between"
    return (
        f'<div style="display:grid;grid-template-columns:auto minmax(0,{WIDTH}px);'
        'justify-content:start;column-gap:.3rem">'
        f'<div style="{ends};flex-direction:column;text-align:end;min-width:2rem">'
        f"<span>{high:.3g}</span><span>{low:.3g}</span></div>"
        f'<img alt="A line of {escape(name)}" style="width:100%;border:solid {LINE}80;'
        f'border-width:0 0 1px 1px" src="data:image/svg+xml;base64,'
        f'{b64encode(svg.encode()).decode()}"><div style="{ends};grid-column:2;gap:.6rem">'
        f'<span>1</span><span style="text-align:center">{escape(name)}{keys}</span>'
        f"<span>{len(values):,}</span></div></div>"
    )


def _blocks(letters: str) -> str:
    blocks = "".join(
        f'<div><div style="{SMALL}">{at + 1}</div>{escape(letters[at : at + BLOCK])}</div>'
        for at in range(0, min(len(letters), MOST_LETTERS), BLOCK)
    )
    style = "display:flex;flex-wrap:wrap;gap:.3rem .8rem;font-family:monospace;font-size:.9em"
    return f'<div style="{style}">{blocks}{"…" * (len(letters) > MOST_LETTERS)}</div>'


def _table(cells: dict[str, Cell]) -> str:
    pairs = "".join(
        f'<div><div style="{SMALL}">{escape(name)}</div>'
        f"<bdi>{escape(spelled(cell)[:80])}</bdi></div>"
        for name, cell in [*cells.items()][:MOST_CELLS]
    )
    more = f"and {len(cells) - MOST_CELLS:,} more" if len(cells) > MOST_CELLS else ""
    style = "display:flex;flex-wrap:wrap;gap:.4rem 1.6rem;font-size:.85em"
    return pairs and f'<div style="{style}">{pairs}{more}</div>'
