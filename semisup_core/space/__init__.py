"""Everything that is learned from texts without their labels."""
