"""Text to vectors with a pretrained transformer."""
