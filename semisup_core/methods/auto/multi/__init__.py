"""`auto` where a document can have several classes."""
