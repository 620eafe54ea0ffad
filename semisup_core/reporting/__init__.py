"""The exported table, the model card and the report."""
