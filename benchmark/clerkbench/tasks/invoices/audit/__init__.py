"""The task `invoice_audit`."""
