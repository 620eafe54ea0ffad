"""Finding pretrained sentence encoders, and running them. Their libraries are optional extras."""
