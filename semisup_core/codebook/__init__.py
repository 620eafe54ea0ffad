"""What the Codebook screen shows: themes to accept, and the classes as a tree."""
