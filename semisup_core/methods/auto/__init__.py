"""`auto`: one linear classifier over every view of a text, weighted by the labels at hand.

`ridge` learns from the labels, `weighting` sets how much each view counts, `sizes` estimates how
common each class is, `self_training` learns from the unlabeled texts, and `blend` joins the two
learners into scores, which `calibration` turns into probabilities. `fit` runs them, and `guesses`
adds another model's. `multi` is for several classes, and `parameters` has all that was tuned.
docs/methods.md gives an outline.
"""
