"""The queue, search, history and bulk labels. The Label screen reads through these names."""

from semisup_core.assessment.releasing import CheckCount
from semisup_core.labeling.bulk import plan_bulk
from semisup_core.labeling.changes import Change, recent_changes
from semisup_core.labeling.finding.chart import progress_chart
from semisup_core.labeling.finding.goal import Goal, goal_of, last_goal
from semisup_core.labeling.finding.screening import Screening
from semisup_core.labeling.history import doubted_labels, history_filters, newest_first
from semisup_core.labeling.search import matching_rows, similar_rows
