"""A user's documents and right values become a dataset, and replies made elsewhere join a journal."""
