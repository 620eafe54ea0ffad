"""How good the methods are, and the class shares."""
