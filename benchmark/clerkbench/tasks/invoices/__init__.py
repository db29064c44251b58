"""Invoices: one model and one arithmetic, three tasks."""
