"""The contract between tasks and everything else, and how replies and values are read."""
