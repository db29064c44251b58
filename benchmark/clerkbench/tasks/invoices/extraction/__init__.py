"""The task `invoice_extraction`."""
