"""How good the methods are, and how large each class is: what the Compare screen shows."""
