"""What each column of a table is for, and how its cells are read."""
