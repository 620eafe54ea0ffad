"""Found against read, as a picture that the Label screen and the report share."""

from semisup_core.labeling.finding.screening import Screening
from semisup_core.palette import class_colour

LEFT, RIGHT, TOP, BOTTOM = 50, 610, 44, 230
GREY = "#7d838d"


def progress_chart(screening: Screening) -> str:
    """Return SVG that holds numbers and fixed words only, and suits a light or a dark page."""
    finds, n_read = screening.finds.tolist(), int(screening.is_read.sum())
    by_chance = len(finds) * n_read / max(int(screening.is_record.sum()), 1)
    colour = class_colour(screening.class_id)

    def place(read: float, found: float) -> tuple[float, float]:
        x = LEFT + (RIGHT - LEFT) * read / max(n_read, 1)
        return round(x, 1), round(BOTTOM - (BOTTOM - TOP) * found / max(len(finds), 1), 1)

    def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'

    steps = "".join("H{}V{}".format(*place(read, n)) for n, read in enumerate(finds, 1))
    ours = f'fill="none" stroke="{colour}" stroke-width="2.5"'
    dashed = f'stroke="{GREY}" stroke-width="1.5" stroke-dasharray="5 4"'
    parts = [
        f'<path d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}" fill="none" stroke="{GREY}" opacity="0.5"/>',
        f'<path d="M{LEFT} {BOTTOM}L{RIGHT} {place(n_read, by_chance)[1]}M200 14h26" {dashed}/>',
        f'<path d="M{LEFT} {BOTTOM}{steps}H{RIGHT}M{LEFT} 14h26" {ours}/>',
        text(LEFT + 34, 19, f"Found: {len(finds):,}", "start"),
        text(234, 19, f"In random order, if no more exist: {by_chance:,.1f}", "start"),
        *(text(place(n, 0)[0], BOTTOM + 18, f"{n:,}") for n in sorted({0, n_read // 2, n_read})),
        *(text(LEFT - 8, place(0, n)[1] + 4, f"{n:,}", "end") for n in sorted({0, len(finds)})),
        text((LEFT + RIGHT) / 2, BOTTOM + 38, "Read"),
    ]
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 276" role="img" '
        f'aria-label="Found against read" font-family="sans-serif" font-size="13" fill="{GREY}">'
        f"{''.join(parts)}</svg>"
    )
