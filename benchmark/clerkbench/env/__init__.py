"""The episodes as a training environment."""
