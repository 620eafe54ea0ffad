"""The time and memory that PDFs of ten pages take, from the folder to the deciding passages.

python -m benchmarks.speed.documents DATA [--documents 200 2000] [--encoder minilm]
"""

import textwrap
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.datasets import data_parser, load
from semisup_core import Project

PAGES, LINES = 10, 34


def pdf_of(pages: list[list[str]]) -> bytes:
    """A bare PDF. Each page is a list of lines, in which an empty one leaves a gap."""
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for lines in pages:
        shown = "".join(f"<{line.encode('ascii', 'replace').hex()}>' " for line in lines)
        drawn = f"BT /F 10 Tf 12 TL 50 750 Td {shown}ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/Resources{font}/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{one}\nendobj\n" for n, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def measure(folder: Path, labels: list[str], encoder: str | None) -> str:
    import resource  # Windows has none, and the tests borrow `pdf_of`.

    clock = [time.process_time()]
    project = Project.create(folder / "project", encoder=encoder)
    ids = project.add(folder / "documents")
    clock.append(time.process_time())
    for id_, label in zip(ids[:20], labels, strict=False):
        project.label(id_, label)
    model = project.train()
    clock.append(time.process_time())
    model.passages(project.table()["text"])
    clock.append(time.process_time())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return " | ".join([*(f"{seconds:.0f} s" for seconds in np.diff(clock)), f"{peak:.2f} GB"])


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--documents", type=int, nargs="+", default=[200, 2000])
    parser.add_argument("--encoder")
    arguments = parser.parse_args()
    reviews, rng = load(arguments.data, "long_reviews", "pool"), np.random.default_rng(0)
    pages = {
        label: [lines[:LINES] for text in texts if (lines := textwrap.wrap(text, 95))[LINES:]]
        for label, texts in reviews.groupby("label")["text"]
    }
    print("| Documents | Reading | First model | Passages | Peak memory |\n|---|---|---|---|---|")
    for n in arguments.documents:
        labels = [[*pages][at % 2] for at in range(n)]
        with TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            (documents := Path(folder, "documents")).mkdir()
            for at, label in enumerate(labels):
                chosen = rng.choice(len(pages[label]), PAGES, replace=False)
                (documents / f"{at}.pdf").write_bytes(pdf_of([pages[label][k] for k in chosen]))
            figures = fresh.submit(measure, Path(folder), labels, arguments.encoder).result()
        print(f"| {n:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
