"""How faithful the words' parts are on real texts: python -m benchmarks.explanations DATA"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.datasets import data_parser, draw_labels, load
from semisup_core.explanation.contributions import word_contributions
from semisup_core.inputs import table_of
from semisup_core.models.fit import Fit
from semisup_core.project.commands import Commands
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.views import Texts

SETS = ("news_titles", "newsgroups")
METHODS = ("auto", "em", "lsi-bg")
ROWS, PER_CLASS, TEXTS, REMOVED, DRAWS = 600, 10, 20, 2, 10


def without(text: str, spans: list[tuple[int, int]]) -> str:
    for start, end in sorted(spans, reverse=True):
        text = f"{text[:start]} {text[end:]}"
    return text


def measure(fit: Fit, text: str, rng: np.random.Generator) -> list[float]:
    """The lead: whole, without the top words and without random ones. Then CPU seconds."""
    terms = fit.training.space.terms
    started = time.process_time()
    contributions = word_contributions(fit.predictor, terms, text)
    seconds = time.process_time() - started

    places: dict[int, list[tuple[int, int]]] = {}
    for start, end, column in terms.find(text):
        if column is not None:
            places.setdefault(column, []).append((start, end))
    removals = [
        [span for contribution in contributions.words[:REMOVED] for span in contribution.spans]
    ]
    for _ in range(DRAWS):
        removals.append(
            [span for at in rng.permutation([*places])[:REMOVED] for span in places[at]]
        )
    scores = fit.predictor.predict_proba(Texts([without(text, spans) for spans in removals]))
    leads = scores[:, contributions.answer] - scores[:, contributions.runner_up]
    return [contributions.lead, leads[0], leads[1:].mean(), seconds]


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--encoder", help="measure auto alone, with this encoder")
    arguments = parser.parse_args()
    print("| Texts | Method | Lead | Without top words | Without random words | CPU seconds |")
    print("|---|---|---|---|---|---|")
    for name in SETS:
        pool, test = load(arguments.data, name, "pool")[:ROWS], load(arguments.data, name, "test")
        given = pool.index.isin(draw_labels(pool["label"], PER_CLASS, seed=0))
        with TemporaryDirectory() as folder:
            workspace = Workspace.create(Path(folder), encoder=arguments.encoder)
            Commands(workspace).add(
                table_of(name, pool["text"], pool["label"].where(given)), "labeled"
            )
            for method in METHODS[:1] if arguments.encoder else METHODS:
                fit, rng = workspace.fit(method), np.random.default_rng(0)
                rows = [measure(fit, text, rng) for text in test["text"][:TEXTS]]
                *leads, seconds = np.mean(rows, axis=0)
                cells = [name, method, *(f"{100 * lead:.0f}" for lead in leads), f"{seconds:.2f}"]
                print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
