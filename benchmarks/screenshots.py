"""Regenerate the docs' pictures from the veterinary sample: python -m benchmarks.screenshots"""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Page, expect, sync_playwright
from scipy.spatial import ConvexHull

from benchmarks.driving import Server, launch_chromium
from benchmarks.map_driving import drawn, lasso
from semisup_core.map.layouts import layout_job
from semisup_core.project.library import Library
from semisup_core.runtime.workspace import Workspace

IMAGES = Path(__file__).parents[1] / "docs" / "images"
PATIENCE_MS = 180_000
SETTLE_MS = 1_500


def pose_lasso(page: Page, workspace: Workspace) -> None:
    """A lasso around the texts that lie nearest to the first region about horses."""
    expect(page.get_by_label("Colour")).to_have_value("Colour by prediction")
    drawn(page)
    corpus = workspace.state().corpus
    layout = workspace.results.get(layout_job(workspace), corpus)
    region = next(region for region in layout.regions if "horse" in str(region.words).lower())
    offsets = layout.places[: len(corpus.examples)] - [region.x, region.y]
    nearest = offsets[np.argsort(np.hypot(*offsets.T))[:45]]
    lasso(page, [region.x, region.y] + 1.15 * nearest[ConvexHull(nearest).vertices])
    expect(page.get_by_role("heading", name="selected")).to_be_visible()
    drawn(page)


def pose_explain(page: Page, workspace: Workspace) -> None:
    expect(page.get_by_role("region", name="Bridge")).to_contain_text("donkei")


def pose_label(page: Page, workspace: Workspace) -> None:
    expect(page.locator("#card:not(.empty)")).to_be_visible()
    expect(page.locator("#score")).to_contain_text("%")


def pose_tour(page: Page, workspace: Workspace) -> None:
    expect(page.get_by_role("button", name="Play again")).to_be_visible()


PICTURES: dict[str, tuple[str, int, Callable[[Page, Workspace], None]]] = {
    "tour": ("tour?step=background", 740, pose_tour),
    "lasso": ("map", 768, pose_lasso),
    "explain": ("explain", 1000, pose_explain),
    "label": ("label", 768, pose_label),
}
"""Each picture's screen and height, and what must happen before it is taken."""


def main() -> None:
    expect.set_options(timeout=PATIENCE_MS)
    IMAGES.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        library = Library(Path(folder, "projects"))
        library.set_last_opened(project := library.create_sample("veterinary"))
        workspace = library.open(project).workspace
        with Server(library.folder) as server:
            page = launch_chromium(playwright).new_page(device_scale_factor=1.5)
            for name, (screen, height, pose) in PICTURES.items():
                page.set_viewport_size({"width": 1366, "height": height})
                page.goto(f"{server.url}/{screen}", timeout=PATIENCE_MS)
                pose(page, workspace)
                page.mouse.move(0, 0)
                page.wait_for_timeout(SETTLE_MS)
                page.screenshot(path=IMAGES / f"{name}.png", timeout=PATIENCE_MS)
                print(f"Wrote {IMAGES / name}.png")


if __name__ == "__main__":
    main()
