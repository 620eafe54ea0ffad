"""Reading tables and other tools' exports, and writing them."""
