"""The queue, search, history and bulk labels. The Label screen reads through these names."""

from semisup_core.assessment.releasing import CheckCount
from semisup_core.assessment.scoring import best_estimate, estimate_on
from semisup_core.assessment.statistics.estimate import Basis, Estimate, checks_needed
from semisup_core.labeling.bulk import plan_bulk
from semisup_core.labeling.changes import Change, recent_changes
from semisup_core.labeling.history import doubted_labels, history_filters, newest_first
from semisup_core.labeling.queue import Card, Mode, Plan, Queue
from semisup_core.labeling.search import matching_rows, similar_rows
from semisup_core.store.checks import CHECK_EVERY
