"""The colours of classes, on every screen and in every export."""

from colorsys import hls_to_rgb, rgb_to_hls

# Okabe and Ito's colours, then Paul Tol's muted and light sets: all made for colour-blind readers.
COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#B8A900"),
    *("#6F5FC4", "#44AA99", "#AA4499", "#117733", "#CC6677", "#999933", "#A8386C"),
    *("#77AADD", "#EE8866", "#BBCC33", "#FFAABB", "#8C6D31", "#99DDFF"),
)
HUES = (*COLOURS[:4], COLOURS[7], *COLOURS[5:7], *COLOURS[8:])
"""For families, whose shades would hide the difference between a light and a dark blue."""
NO_CLASS = "#9AA0A6"
LIGHTNESSES = (0.42, 0.62, 0.28, 0.52, 0.72, 0.35)


def class_colour(class_id: int) -> str:
    """By id, which a class keeps for life, so that no edit recolours the others."""
    return NO_CLASS if class_id < 0 else COLOURS[class_id % len(COLOURS)]


def shade(colour: str, number: int) -> str:
    """Return a colour's hue in one of several lightnesses, for the members of a family."""
    hue, _, saturation = rgb_to_hls(*(part / 255 for part in bytes.fromhex(colour[1:])))
    parts = hls_to_rgb(hue, LIGHTNESSES[number % len(LIGHTNESSES)], min(saturation, 0.75))
    return "#" + bytes(round(255 * part) for part in parts).hex().upper()
