"""How much of the corpus each class makes up."""
