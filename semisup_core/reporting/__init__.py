"""The table, the model card and the report. The Export screen reads through these names."""

from semisup_core.assessment.reliability import deployed
from semisup_core.files.label_shapes import LabelShape
from semisup_core.files.writing import CSV_FOR_SPREADSHEETS, FORMATS, GUARD
from semisup_core.labeling.finding.references import References, references_of
from semisup_core.limits import MIN_DOCUMENTS
from semisup_core.reporting.exports import (
    MODEL_SUFFIX,
    earlier_exports,
    usual_shape,
    write_labeled_table,
)
from semisup_core.reporting.model_card import card_of, cost_of_sharing, curl_line, python_lines
from semisup_core.reporting.packaging import model_of
from semisup_core.reporting.report import write_report
from semisup_core.reporting.review import review_of
from semisup_core.reporting.votes import write_votes
