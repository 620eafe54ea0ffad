"""From a project's fit to a model that stands apart from it."""

from semisup_core.assessment.reliability import deployed
from semisup_core.documents import Inputs
from semisup_core.errors import SemisupError
from semisup_core.importing.inputs import project_inputs
from semisup_core.methods.neighbors import without_order
from semisup_core.models.fit import Fit
from semisup_core.models.model import Model
from semisup_core.models.model_file import ModelParts
from semisup_core.models.rows import learned_inputs
from semisup_core.reporting.model_card import card_of, text_columns_of
from semisup_core.runtime.workspace import Workspace


def model_of(
    workspace: Workspace,
    fit: Fit,
    precision: float | None = None,
    min_documents: int | None = None,
) -> Model:
    """Return the model. Given `min_documents`, it is the shareable kind."""
    made = deployed(fit, min_documents)
    if precision is not None and (cut := made.evidence.cut(precision)).confidence is None:
        raise SemisupError(cut.in_words)
    inputs = project_inputs(workspace.imports()) or Inputs()
    parts = ModelParts(
        fit.method.name,
        [entry.name for entry in fit.classes],
        without_order(made.fit.predictor),
        card_of(workspace, fit, precision, min_documents),
        text_columns_of(workspace),
        fit.state.multi_label,
        made.familiarity,
        made.evidence,
        precision,
        learned_inputs(inputs, fit.training.space, fit.state.corpus.texts),
    )
    return Model(parts)
