"""What the log comes to: the classes, the votes and the labels."""
