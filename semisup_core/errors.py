"""The exceptions that users are meant to read."""


class SemisupError(ValueError):
    """A failure that the user can mend. Its message names the cause and the remedy."""


class TooFewLabelsError(SemisupError):
    """There is nothing to learn yet. Screens show this as a next step, not as a failure."""
