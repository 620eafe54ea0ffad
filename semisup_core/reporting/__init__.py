"""What a project hands back: the table, the model card and the report."""
