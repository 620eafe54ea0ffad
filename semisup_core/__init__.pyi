from .errors import SemisupError as SemisupError
from .methods.auto.estimator import AutoClassifier as AutoClassifier
from .methods.em import EMNaiveBayes as EMNaiveBayes
from .methods.neighbors import NoisyOrNeighbors as NoisyOrNeighbors
from .methods.sulu import SULU as SULU
from .models.model import Model as Model
from .models.model import load_model as load_model
from .project.project import Project as Project
from .space.lsi import LSI as LSI
from .space.text.weighting import LogEntropy as LogEntropy

__version__: str
