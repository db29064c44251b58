"""The task `ration_reconciliation`."""
