"""`auto`: one linear classifier over every view of a text, weighted by the labels at hand.

`ridge` learns from the labels, `weighting` sets how much each view counts, `sizes` estimates how
common each class is, `self_training` learns from the unlabeled texts, and `blend` joins the two
learners into scores, which `calibration` turns into probabilities. `fit` runs them, and `guesses`
adds another model's. `multi` is for several classes, and `parameters` has all that was tuned.
docs/methods.md gives an outline.
"""

from semisup_core.methods.auto.fit import fit_auto
from semisup_core.methods.auto.guesses import fit_auto_with_guesses
from semisup_core.methods.auto.model import Auto
from semisup_core.methods.auto.multi.fit import fit_multi_auto

__all__ = ["Auto", "fit_auto", "fit_auto_with_guesses", "fit_multi_auto"]
