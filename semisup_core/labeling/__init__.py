"""The queue, search, history and bulk labels."""
