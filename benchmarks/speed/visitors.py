"""Many browsers take the demo's tour at once, and then label their own copies of the sample.

python -m benchmarks.speed.visitors [--visitors N] [--rounds N]
"""

import asyncio
import time
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from playwright.async_api import Browser, async_playwright, expect

from benchmarks.driving import QUIET, Server, find_chromium
from semisup_core.project.demo import GONE_MINUTES
from semisup_core.serving.app_server import SWEEP_SECONDS

HEADINGS = ("Background text moves", "SULU grows", "race against EM", "own words")


class Demo(Server):
    def command(self) -> list[str]:
        return [*super().command(), "--demo"]


async def visit(browser: Browser, url: str, number: int, toured: asyncio.Barrier) -> list[float]:
    """Return the seconds that each step took to appear, and then the visitor's own copy."""
    async with await browser.new_context(base_url=url) as context:
        context.set_default_timeout(300_000)
        page, waits = await context.new_page(), []

        async def timed(action, result) -> None:
            start = time.monotonic()
            await action
            await result.wait_for()
            waits.append(time.monotonic() - start)

        await timed(page.goto("/tour"), page.locator(".film"))
        for heading in HEADINGS:
            following = page.get_by_role("link", name="Next").dispatch_event("click")
            await timed(following, page.get_by_role("heading", name=heading))
            await asyncio.sleep(10)
        await page.get_by_role("textbox", name="Your words").fill(words := f"kitten {number}")
        await timed(page.keyboard.press("Enter"), page.locator(".mover b", has_text=words))
        await toured.wait()

        opening = page.get_by_role("button", name="Label this sample").dispatch_event("click")
        await timed(opening, page.locator("#card:not(.empty)"))
        for _ in range(number + 1):
            await page.keyboard.press("1")
        await expect(page.locator("#saved")).to_have_text("✓ All saved", timeout=300_000)
        await toured.wait()
        own = f"{86 + number} of 578 labeled"
        await expect(page.locator("#progress")).to_have_text(own, timeout=300_000)
        return waits


async def measure(server: Server, n_visitors: int, n_rounds: int) -> None:
    process = psutil.Process(server.process.pid)
    async with async_playwright() as playwright:
        path = find_chromium(playwright)
        browser = await playwright.chromium.launch(executable_path=path, args=QUIET)
        await (await browser.new_page()).goto(server.url, timeout=300_000)  # It has started.
        for _ in range(n_rounds):
            toured, cpu = asyncio.Barrier(n_visitors), sum(process.cpu_times()[:2])
            visits = (visit(browser, server.url, n, toured) for n in range(n_visitors))
            waits = np.array(await asyncio.gather(*visits))
            cpu, peak = sum(process.cpu_times()[:2]) - cpu, process.memory_info().rss / 1e6
            print("Median seconds:", np.median(waits, 0).round(1), "worst:", waits.max(0).round(1))
            await asyncio.sleep(60 * GONE_MINUTES + SWEEP_SECONDS + 5)
            left = process.memory_info().rss / 1e6
            print(f"{cpu:.0f} CPU seconds, {peak:.0f} MB, and {left:.0f} MB afterwards", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=2, help="more would fill the demo")
    options = parser.parse_args()
    with TemporaryDirectory() as folder, Demo(Path(folder, "projects")) as server:
        asyncio.run(measure(server, options.visitors, options.rounds))
        server.process.terminate()  # So that it deletes its visitors' folders.
        server.process.wait()
        print(server.log.read_text())


if __name__ == "__main__":
    main()
