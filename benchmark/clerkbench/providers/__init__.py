"""Calling a model: transports, completions, errors, prices and secrets."""
