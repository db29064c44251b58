"""The client class that OpenEnv's tools look for in a Space."""

from openenv.core.generic_client import GenericEnvClient


class ClerkBenchEnv(GenericEnvClient):
    """Actions and observations are plain dicts, so the generic client needs nothing added."""
