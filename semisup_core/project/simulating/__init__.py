"""An answer key that labels in place of a person."""
