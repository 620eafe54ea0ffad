"""What a project hands back."""

from semisup_core.files.model_file import ModelParts
from semisup_core.model import Model
from semisup_core.project.fit import Fit
from semisup_core.project.workspace import Workspace


def model_of(workspace: Workspace, fit: Fit) -> Model:
    names = [entry.name for entry in fit.classes]
    card = f"{fit.method.title}, trained on {workspace.store.settings().name}."
    return Model(ModelParts(fit.method.name, names, fit.predictor, card))
