"""The task `register_recovery`."""
