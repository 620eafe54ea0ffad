"""ASReview's default model on a finished review. It runs in an environment that has ASReview.

python finding_asreview.py FILE SEED...

It starts from the same two records as Semisup's replay, and prints the work saved for each seed.
"""

import sys

import numpy as np
import pandas as pd
from asreview import ActiveLearningCycle, Simulate
from asreview.models.models import get_ai_config

review = pd.read_csv(sys.argv[1], keep_default_na=False)
labels = review["included"].to_numpy()
for seed in map(int, sys.argv[2:]):
    rng = np.random.default_rng(seed)
    cycle = ActiveLearningCycle.from_meta(get_ai_config()["value"])
    cycle.n_query = 10
    simulation = Simulate(review[["title", "abstract"]], labels, cycle, print_progress=False)
    simulation.label([rng.choice(np.flatnonzero(labels == each)) for each in (1, 0)])
    simulation.review()
    finds = np.flatnonzero(simulation._results["label"].to_numpy(int)) + 1
    print(0.95 - finds[int(np.ceil(0.95 * labels.sum())) - 1] / len(labels))
