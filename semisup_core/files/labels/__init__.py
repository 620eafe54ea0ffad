"""Reading labels, and gathering several answers about one document."""
