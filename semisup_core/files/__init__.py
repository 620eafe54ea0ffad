"""Reading tables and other tools' exports, writing results, and the model file."""
