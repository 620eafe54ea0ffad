"""Write the heartbeat and DNA samples: `python sample_data/make_signals.py`.

Both are generated. No patient and no organism is in them.
"""

import csv
from pathlib import Path

import numpy as np

SIZES = {"labeled": 16, "unlabeled": 400, "test": 150}
TIMES = np.linspace(0, 1, 60)
# Each wave's place, width and height: P, Q, R, S and T in a normal beat.
NORMAL = [(0.2, 0.035, 0.2), (0.37, 0.015, -0.15), (0.41, 0.018, 1), (0.46, 0.018, -0.3)]
BEATS = {
    "normal": [*NORMAL, (0.72, 0.06, 0.3)],
    "inverted T": [*NORMAL, (0.72, 0.06, -0.15)],
    "raised ST": [*NORMAL, (0.57, 0.07, 0.22), (0.72, 0.06, 0.3)],
    "ventricular": [(0.4, 0.05, 0.9), (0.52, 0.04, -0.4), (0.74, 0.07, -0.3)],
}
# Where each class's motif starts, after the consensus of splice sites.
SITES = {"donor": (27, "CAGGTAAGT"), "acceptor": (19, "TTCTTTTCCAGG"), "neither": (0, "")}
BASES, LENGTH, CONSERVED = [*"ACGT"], 60, 0.75


def heartbeat(kind: str, rng: np.random.Generator) -> dict[str, object]:
    times = TIMES + rng.normal(0, 0.025)
    beat = sum(
        height * rng.normal(1, 0.25) * np.exp(-(((times - place) / width) ** 2) / 2)
        for place, width, height in BEATS[kind]
    )
    beat += rng.normal(0, 0.12) * (TIMES - 0.5) + rng.normal(0, 0.04, len(TIMES))
    return {f"t{at}": f"{value:.2f}" for at, value in enumerate(beat, 1)}


def dna(kind: str, rng: np.random.Generator) -> dict[str, object]:
    letters, (start, motif) = rng.choice(BASES, LENGTH), SITES[kind]
    for at, letter in enumerate(motif, start):
        if rng.random() < CONSERVED:
            letters[at] = letter
    return {"sequence": "".join(letters)}


def write(path: Path, rows: list[dict[str, object]]) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    for name, make, kinds in (("heartbeats", heartbeat, [*BEATS]), ("dna", dna, [*SITES])):
        rng, folder = np.random.default_rng(0), Path(__file__).with_name(name)
        for part, n in SIZES.items():
            labels = rng.permutation(np.resize(kinds, n)).tolist()
            rows = [make(label, rng) | {"label": label} for label in labels]
            write(folder / f"{'answers' if part == 'unlabeled' else part}.csv", rows)
