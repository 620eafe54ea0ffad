"""What to label next, and which labels to doubt."""
