"""Projects, and the commands that change them."""
