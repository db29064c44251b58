"""A client for a ClerkBench server."""

from .client import ClerkBenchEnv

__all__ = ["ClerkBenchEnv"]
