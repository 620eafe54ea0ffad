"""Where the papers' experiments write their tables and figures."""

import argparse
from collections.abc import Iterable
from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.datasets import data_parser

# Okabe and Ito's colours, each with a marker, so that colour is never the only cue.
STYLES = [
    {"color": colour, "marker": marker, "markersize": 4}
    for colour, marker in zip(
        ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"), "s^Dv<>", strict=True
    )
]


def parse(description: str | None, experiments: Iterable[str]) -> argparse.Namespace:
    parser = data_parser(description)
    names = list(experiments)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--out", type=Path, default=Path("results"), help="default: results")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    return arguments


def markdown(title: str, table: pd.DataFrame) -> str:
    """A titled table, with numbers to one decimal place."""
    rows = [[table.columns.name, *table.columns], ["---"] * (1 + table.shape[1])]
    rows += [[name, *values] for name, values in table.iterrows()]
    lines = [
        " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row)
        for row in rows
    ]
    return f"### {title}\n\n" + "".join(f"| {line} |\n" for line in lines)


def panels(n: int) -> tuple[Figure, list[Axes]]:
    """A figure of `n` panels, two abreast."""
    n_rows, n_columns = -(-n // 2), min(n, 2)
    figure = Figure((5 * n_columns, 3 * n_rows + 0.7), layout="constrained")
    axes = [figure.add_subplot(n_rows, n_columns, at + 1) for at in range(n)]
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def save(out: Path, name: str, tables: list[str], figure: Figure) -> None:
    """Write `name.md` and `name.png`, with one legend for all the panels."""
    legend = {
        label: handle
        for panel in figure.axes
        for handle, label in zip(*panel.get_legend_handles_labels(), strict=True)
    }
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=4, frameon=False)
    figure.savefig(out / f"{name}.png", dpi=100)
    (out / f"{name}.md").write_text("\n".join(tables), encoding="utf-8")
