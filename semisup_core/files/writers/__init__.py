"""Writing tables and reference lists."""
