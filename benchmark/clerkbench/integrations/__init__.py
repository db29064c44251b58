"""Adapters for other frameworks. TRL's is `clerkbench.env.trl`, a documented path."""
