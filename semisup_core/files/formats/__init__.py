"""Reading each format into records."""
