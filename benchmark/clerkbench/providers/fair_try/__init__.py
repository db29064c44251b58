"""Whether a server and its settings give a model a fair try. Start at `watcher.py`."""
