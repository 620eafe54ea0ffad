"""SQLite: the schema, the documents and the label log."""
