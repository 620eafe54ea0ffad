"""Working the Map screen with a mouse, for its browser tests and the screenshots."""

import numpy as np
from playwright.sync_api import Page, expect

from semisup_core.arrays import Floats


def drawn(page: Page) -> None:
    expect(page.locator(".semisup-map").first).to_have_attribute("aria-busy", "false")


def ranges(page: Page) -> Floats:
    """The lower and the upper corner of the part of the map that is in view."""
    drawn(page)
    read = "({ layout }) => [layout.xaxis.range, layout.yaxis.range]"
    return np.array(page.locator(".map-plot").first.evaluate(read)).T


def on_screen(page: Page, places: Floats) -> list[list[float]]:
    low, high = ranges(page)
    box = page.locator(".map-plot").first.bounding_box()
    assert box is not None
    shares = (places - low) / (high - low)
    pixels = [box["x"], box["y"] + box["height"]] + shares * [box["width"], -box["height"]]
    return list(pixels.tolist())


def lasso(page: Page, outline: Floats) -> None:
    start, *rest = on_screen(page, outline)
    page.mouse.move(*start)
    page.mouse.down()
    for corner in rest:
        page.mouse.move(*corner, steps=2)
    page.mouse.up()
