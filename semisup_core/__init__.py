"""Semisup: the best text classifier from the fewest labels.

The names in `__all__` are the public surface. Everything else in the package may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    __version__: str
    from semisup_core.errors import SemisupError as SemisupError
    from semisup_core.methods.auto.estimator import AutoClassifier as AutoClassifier
    from semisup_core.methods.em import EMNaiveBayes as EMNaiveBayes
    from semisup_core.methods.neighbors import NoisyOrNeighbors as NoisyOrNeighbors
    from semisup_core.methods.sulu import SULU as SULU
    from semisup_core.models.model import Model as Model
    from semisup_core.models.model import load_model as load_model
    from semisup_core.project.project import Project as Project
    from semisup_core.space.log_entropy import LogEntropy as LogEntropy
    from semisup_core.space.lsi import LSI as LSI

# Each is imported on first use, so that `semisup --help` loads no numerical library.
_HOMES = {
    "AutoClassifier": "methods.auto.estimator",
    "EMNaiveBayes": "methods.em",
    "LSI": "space.lsi",
    "LogEntropy": "space.log_entropy",
    "Model": "models.model",
    "NoisyOrNeighbors": "methods.neighbors",
    "Project": "project.project",
    "SULU": "methods.sulu",
    "SemisupError": "errors",
    "load_model": "models.model",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("semisup")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
