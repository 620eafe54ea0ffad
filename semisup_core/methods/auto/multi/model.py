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


@record
class MultiAuto:
    parts: tuple[Part, ...]
    intercept: Floats
    cuts: Floats
    """The score from which each class applies."""
    noise: float
    constant: float
    sharpness: float
    """The multiplier that turned the ridge's scores into log odds."""
    slopes: Floats | None = None
    offsets: Floats | None = None
    """From a score to calibrated log odds. None in format 2, whose log odds are 0 at the cut."""

    @property
    def thresholds(self) -> Floats | None:
        return None if self.slopes is None else self._probabilities(self.cuts)

    def predict_proba(self, texts: Texts) -> Floats:
        return self._probabilities(self.scores(texts))

    def _probabilities(self, scores: Floats) -> Floats:
        if self.slopes is None or self.offsets is None:
            log_odds = scores - self.cuts
        else:
            log_odds = self.slopes * scores + self.offsets
        probabilities: Floats = expit(log_odds)
        return probabilities

    def scores(self, texts: Texts) -> Floats:
        """Return each row's score for each class."""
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

    @property
    def thresholds(self) -> Floats | None:
        if (thresholds := self.whole.thresholds) is None:
            return None
        return np.array([1 - thresholds[self.column], thresholds[self.column]])

    def predict_proba(self, texts: Texts) -> Floats:
        yes = self.whole.predict_proba(texts)[:, self.column]
        return np.column_stack([1 - yes, yes])

    def influence(self, training: Training, texts: Texts, column: int) -> Floats:
        """Return what each of `training.labeled` adds to each text's score for no or for yes.

        No has a score of zero. `training` is this class against the rest, as the fit had it.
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
