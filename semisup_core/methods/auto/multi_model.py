"""The fitted `auto` for several classes, and what it says about one of them."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from semisup_core.arrays import Floats
from semisup_core.methods.auto.model import Part
from semisup_core.methods.auto.ridge import Weights, similarity
from semisup_core.methods.auto.training_set import label_weights
from semisup_core.methods.training import Training
from semisup_core.records import record
from semisup_core.space.views import Texts


@record("multi-auto")
class MultiAuto:
    parts: tuple[Part, ...]
    intercept: Floats
    cuts: Floats
    """Taken from each class's log odds, so that it applies from a probability of one half."""
    noise: float
    constant: float
    sharpness: float
    """The multiplier that turned the ridge's scores into log odds."""

    def predict_proba(self, texts: Texts) -> Floats:
        probabilities: Floats = expit(self.scores(texts) - self.cuts)
        return probabilities

    def scores(self, texts: Texts) -> Floats:
        """Return each row's log odds of each class, before the cuts."""
        terms = (texts[part.view] @ part.weights for part in self.parts)
        scores: Floats = sum(terms, self.intercept.astype(np.float64))
        return scores

    def one_against_rest(self, column: int) -> "OneOfAuto":
        return OneOfAuto(self, column)


@dataclass(frozen=True, eq=False)
class OneOfAuto:
    """Whether one class applies, with a column for no and one for yes."""

    whole: MultiAuto
    column: int

    def predict_proba(self, texts: Texts) -> Floats:
        yes = self.whole.predict_proba(texts)[:, self.column]
        return np.column_stack([1 - yes, yes])

    def influence(self, training: Training, texts: Texts, column: int) -> Floats:
        """Return what each of `training.labeled` adds to each text's log odds of no or of yes.

        No has log odds of zero. `training` is this class against the rest, as the fit had it.
        """
        if column == 0:
            return np.zeros((len(texts), len(training.labeled)))
        whole, labeled = self.whole, training.space.texts.take(training.labeled)
        # At the ridge's optimum, a label's coefficient is its residual over its noise.
        residuals = whole.sharpness * training.classes - whole.scores(labeled)[:, self.column]
        coefficients = residuals * label_weights(training) / whole.noise
        shares = {part.name: part.share for part in whole.parts}
        asked, taught = (
            {part.name: some[part.view] for part in whole.parts} for some in (texts, labeled)
        )
        weights = Weights(shares, whole.noise, whole.constant)
        terms: Floats = similarity(asked, taught, weights) * coefficients
        return terms
