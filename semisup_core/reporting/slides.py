"""Slides of the shares, with charts that PowerPoint can edit, and the pinned quotes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from io import BytesIO
from math import ceil
from pathlib import Path
from typing import Any, TypeVar

from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE, XL_LABEL_POSITION, XL_LEGEND_POSITION, XL_TICK_MARK
from pptx.enum.text import PP_ALIGN
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Inches, Pt

from semisup_core.assessment.shares.by_group import GroupShare, GroupShares
from semisup_core.assessment.shares.overall import Share
from semisup_core.files.atomic import replacing
from semisup_core.files.writers.workbook import Percent, write_workbook
from semisup_core.models.fit import Fit
from semisup_core.reporting.quotes import quotes_of
from semisup_core.reporting.results import MARKS, Breakdown, Result, results_of
from semisup_core.runtime.workspace import Workspace
from semisup_core.wording import counted, shortened

T = TypeVar("T")

CLASSES_ON_A_SLIDE, GROUPS_ON_A_SLIDE, QUOTES_ON_A_SLIDE = 12, 4, 5
MOST_SERIES, MOST_SLIDES, QUOTE_CHARACTERS = 6, 6, 260
MARGIN, WIDTH = Inches(0.65), Inches(12)
GREY, GRID = "#595959", "#E3E3E3"


@dataclass(frozen=True)
class Chart:
    title: str
    caption: str
    kind: XL_CHART_TYPE
    categories: Sequence[str]
    series: dict[str, Sequence[Share | GroupShare]]


def write_slides(workspace: Workspace, fit: Fit, path: Path, wanted: Breakdown) -> None:
    """Write each question's charts and quotes. All the charts have one scale."""
    name, results = workspace.settings().name, results_of(workspace, fit, wanted)
    deck, charts = _wide_deck(), [[*_charts(result)] for result in results]
    every = (one for own in charts for chart in own for one in chart.series.values())
    top = min(ceil(10 * max(one.high or one.share for cells in every for one in cells) + 0.3), 10)
    cover = deck.slides.add_slide(deck.slide_layouts[0])
    cover.shapes.title.text = _plain(name)
    cover.placeholders[1].text = f"{date.today():%d %B %Y}"
    for result, own in zip(results, charts, strict=True):
        for chart in own:
            _draw(_slide(deck, chart.title, chart.caption), chart, top / 10)
        pinned = quotes_of(result.state)
        quotes = [(c.name, q) for c in result.overall.classes for q in pinned.get(c.class_id, ())]
        for some in _pages(quotes, QUOTES_ON_A_SLIDE):
            _quote(_slide(deck, f"{result.title}: in their own words", ""), some)
    deck.core_properties.title, deck.core_properties.last_modified_by = _plain(name)[:255], ""
    with replacing(path) as temporary:
        deck.save(str(temporary))


def _charts(result: Result) -> Iterator[Chart]:
    classes, caption = result.overall.classes, result.overall.caption
    if len(classes) > (most := CLASSES_ON_A_SLIDE * MOST_SLIDES):
        caption = f"The {most} largest of {len(classes):,} classes. {caption}"
    for some in _pages(classes[:most], CLASSES_ON_A_SLIDE):
        names = [one.name for one in some]
        yield Chart(result.title, caption, XL_CHART_TYPE.BAR_CLUSTERED, names, {"Share": some})
    for found in result.by_group:
        yield from _group_charts(f"{result.title}, by {found.title}", found)


def _group_charts(title: str, found: GroupShares) -> Iterator[Chart]:
    cells = {(entry.name, entry.group): entry for entry in found.entries}
    sizes = {entry.group: entry.n_rows for entry in found.entries}
    names = [one.name for one in found.overall.classes][:MOST_SERIES]
    # A line through the periods must not run on to the rows that have no date.
    periods = [group for group in sizes if group in found.starts]
    pages = [periods] if periods else _pages([*sizes], GROUPS_ON_A_SLIDE)[:MOST_SLIDES]
    caption = f"{found.caption if not periods else ''} {found.overall.method}".strip()
    if len(names) * (n_groups := sum(map(len, pages))) < len(cells):
        shown = f"{counted(len(names), 'class')} in {counted(n_groups, 'group')}"
        caption = f"The charts show {shown}, and the workbook has them all. {caption}"
    for groups in pages:
        kind = XL_CHART_TYPE.LINE_MARKERS if periods else XL_CHART_TYPE.COLUMN_CLUSTERED
        categories = periods or [f"{group} (n = {sizes[group]:,})" for group in groups]
        series = {name: [cells[name, group] for group in groups] for name in names}
        yield Chart(title, caption, kind, categories, {**series})


def _draw(slide: Any, chart: Chart, top: float) -> None:
    data: Any = CategoryChartData(number_format="0%")  # type: ignore[no-untyped-call]
    data.categories = [*map(_plain, chart.categories)]
    for name, cells in chart.series.items():
        data.add_series(_plain(name), [cell.share for cell in cells])
    drawn = slide.shapes.add_chart(chart.kind, MARGIN, Inches(1.3), WIDTH, Inches(5.2), data).chart
    drawn.font.size, drawn.has_title = Pt(14), False
    drawn.has_legend = is_grouped = chart.kind != XL_CHART_TYPE.BAR_CLUSTERED
    if is_grouped:
        drawn.legend.position, drawn.legend.include_in_layout = XL_LEGEND_POSITION.TOP, False
    drawn.category_axis.reverse_order = not is_grouped
    scale = drawn.value_axis
    scale.minimum_scale, scale.maximum_scale, scale.major_unit = 0, top, 0.1
    scale.major_tick_mark, scale.tick_labels.number_format = XL_TICK_MARK.NONE, "0%"
    scale.major_gridlines.format.line.color.rgb = _rgb(GRID)
    scale.format.line.fill.background()
    if chart.kind != XL_CHART_TYPE.LINE_MARKERS:
        drawn.plots[0].gap_width = 60
    columns: list[list[Any]] = [
        [name, *(Percent(c.share) for c in cells)] for name, cells in chart.series.items()
    ]
    for series, (name, cells) in zip(drawn.series, chart.series.items(), strict=True):
        _paint(series, cells, chart.kind)
        if all(cell.low is not None for cell in cells):
            above = [Percent((cell.high or 0) - cell.share) for cell in cells]
            below = [Percent(cell.share - (cell.low or 0)) for cell in cells]
            _add_error_bars(series, above, below, len(columns) + 1)
            columns += [[f"{name}, above", *above], [f"{name}, below", *below]]
    # python-pptx's own sheet would take a class such as "=1+1" for a formula.
    heading, *rows = zip(["", *chart.categories], *columns, strict=True)
    write_workbook(sheet := BytesIO(), heading, rows, title="Sheet1")
    drawn.part.chart_workbook.update_from_xlsx_blob(sheet.getvalue())


def _paint(series: Any, cells: Sequence[Share | GroupShare], kind: XL_CHART_TYPE) -> None:
    """Give each class its colour."""
    painted = [*series.points] if kind == XL_CHART_TYPE.BAR_CLUSTERED else [series]
    if kind == XL_CHART_TYPE.LINE_MARKERS:
        painted, series.smooth = [series.marker], False
        series.format.line.color.rgb = _rgb(cells[0].colour)
    else:
        _add_figures(series, cells)
    for part, cell in zip(painted, cells, strict=False):
        (fill := part.format.fill).solid()
        fill.fore_color.rgb = _rgb(cell.colour, white=0.25)  # Black figures must show on it.


def _add_figures(series: Any, cells: Sequence[Share | GroupShare]) -> None:
    """Put each share at its bar's foot, since the error bar would strike through it at the end."""
    labels = [series.data_labels]
    labels[0].show_value, labels[0].number_format = True, "0%"
    for point, cell in zip(series.points, cells, strict=True):
        if mark := MARKS[getattr(cell, "differs", None)].strip():
            labels.append(point.data_label)
            form = f'<c:numFmt {nsdecls("c")} formatCode="0%&quot;{mark}&quot;" sourceLinked="0"/>'
            own = labels[-1]._get_or_add_dLbl()
            own.insert(1, parse_xml(form))
            own.find(qn("c:showSerName")).set("val", "0")
    for label in labels:
        label.position, label.font.size = XL_LABEL_POSITION.INSIDE_BASE, Pt(12)


def _add_error_bars(series: Any, above: Sequence[float], below: Sequence[float], at: int) -> None:
    """Add what python-pptx has no call for. The lengths are in the sheet's columns from `at`."""

    def lengths(values: Sequence[float], column: str) -> str:
        points = (f'<c:pt idx="{i}"><c:v>{float(v)}</c:v></c:pt>' for i, v in enumerate(values))
        return (
            f"<c:numRef><c:f>Sheet1!${column}$2:${column}${len(values) + 1}</c:f><c:numCache>"
            f'<c:ptCount val="{len(values)}"/>{"".join(points)}</c:numCache></c:numRef>'
        )

    bars = parse_xml(
        f'<c:errBars {nsdecls("c", "a")}><c:errDir val="y"/><c:errBarType val="both"/>'
        '<c:errValType val="cust"/><c:noEndCap val="0"/>'
        f"<c:plus>{lengths(above, chr(65 + at))}</c:plus>"
        f"<c:minus>{lengths(below, chr(66 + at))}</c:minus>"
        f'<c:spPr><a:ln w="12700"><a:solidFill><a:srgbClr val="000000"/></a:solidFill></a:ln>'
        "</c:spPr></c:errBars>"
    )
    series._element.find(qn("c:cat")).addprevious(bars)


def _quote(slide: Any, quotes: Sequence[tuple[str, str]]) -> None:
    frame = _text_box(slide, 1.4, 5.6)
    for at, (name, quote) in enumerate(quotes):
        words = frame.add_paragraph() if at else frame.paragraphs[0]
        _write(words, f"“{shortened(quote, QUOTE_CHARACTERS)}”", 18)
        _write(source := frame.add_paragraph(), name, 14).color.rgb = _rgb(GREY)
        source.space_after = Pt(16)


def _wide_deck() -> Any:
    """Return an empty presentation, stretched from python-pptx's 4:3 to 16:9."""
    deck: Any = Presentation()
    deck.slide_width = deck.slide_width * 4 // 3
    for owner in (*deck.slide_layouts, deck.slide_master):  # The layouts inherit from the master.
        for shape in owner.placeholders:
            left, top, width, height = shape.left, shape.top, shape.width, shape.height
            shape.left, shape.top = left * 4 // 3, top
            shape.width, shape.height = width * 4 // 3, height
    return deck


def _slide(deck: Any, title: str, caption: str) -> Any:
    slide = deck.slides.add_slide(deck.slide_layouts.get_by_name("Title Only"))
    heading = slide.shapes.title.text_frame.paragraphs[0]
    heading.alignment = PP_ALIGN.LEFT
    _write(heading, shortened(title, 150), 26 if len(title) < 70 else 20).bold = True
    if caption:
        _write(_text_box(slide, 6.55, 0.7).paragraphs[0], caption, 11).color.rgb = _rgb(GREY)
    return slide


def _text_box(slide: Any, top: float, height: float) -> Any:
    frame = slide.shapes.add_textbox(MARGIN, Inches(top), WIDTH, Inches(height)).text_frame
    frame.word_wrap = True
    return frame


def _write(paragraph: Any, text: str, points: int) -> Any:
    """Add a text to a paragraph, and return its font."""
    run = paragraph.add_run()
    run.text, run.font.size = _plain(text), Pt(points)
    return run.font


def _rgb(colour: str, white: float = 0) -> Any:
    parts = (round(part + white * (255 - part)) for part in bytes.fromhex(colour[1:]))
    return RGBColor(*parts)  # type: ignore[no-untyped-call]


def _plain(text: str) -> str:
    return re.sub("[\x00-\x1f\ufffe\uffff]", " ", text)


def _pages(items: Sequence[T], size: int) -> list[Sequence[T]]:
    """Return the items in parts of up to `size`, as even as can be."""
    size = ceil(len(items) / ceil(len(items) / size)) if items else 1
    return [items[start : start + size] for start in range(0, len(items), size)]
