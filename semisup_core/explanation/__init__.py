"""Why a text got its class. The Explain screen reads through these names."""

from semisup_core.explanation import sentences
from semisup_core.explanation.examples import Examples
from semisup_core.explanation.explaining import Pair, Reasons, check_text, refuse_open_check
from semisup_core.explanation.mule_cases import Cases, Outcome, find_cases
from semisup_core.labeling.search import matching_rows
from semisup_core.labeling.typical import typical_of
from semisup_core.space.views import Texts
