"""Making, storing, loading and checking episodes."""
