"""How good the methods are, and the class shares. Compare reads through these names."""

from semisup_core.assessment.agreement import Agreement, NoOverlapError, agreement_in
from semisup_core.assessment.comparison import RIVALS, Score, contenders
from semisup_core.assessment.cooccurrence import ClassPair
from semisup_core.assessment.group_shares import GroupShare, GroupShares
from semisup_core.assessment.groups import DAYS, PERIODS, Groups
from semisup_core.assessment.holdout import holdouts
from semisup_core.assessment.novelty import has_later_file, novelty_in
from semisup_core.assessment.outcomes import Outcome
from semisup_core.assessment.progress import contributions
from semisup_core.assessment.reliability import Automation, Bin
from semisup_core.assessment.scoring import best_estimate
from semisup_core.assessment.shares import Share, Shares
from semisup_core.assessment.standings import ALWAYS_LIVE, LiveStandings
from semisup_core.assessment.statistics.confusion import Confusion, Interval
from semisup_core.assessment.statistics.differences import Difference, Verdict, signed
from semisup_core.assessment.statistics.estimate import Basis, Estimate, checks_needed
from semisup_core.assessment.statistics.f1 import Tally
from semisup_core.assessment.statistics.findings import FLATTERY, Finding, Question
from semisup_core.store.log import shown_name
