"""`auto`: one linear classifier over every view of a text, weighted by the labels at hand.

`ridge` learns from the labels, and `self_training` from the unlabeled texts. `fit` blends the two
into scores, which `calibration` turns into probabilities, and `guesses` adds another model's.
`multi` is for several classes, and `parameters` has all that was tuned. docs/methods.md gives an
outline.
"""
