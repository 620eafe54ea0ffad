"""The one exception that users are meant to read."""


class SemisupError(ValueError):
    """A failure that the user can mend. Its message names the cause and the remedy."""
