"""Buying a run's calls in batches. Start at `scheduler.py`."""
