"""payables_desk: work a queue of invoices with tools, under a printed policy."""
