"""Three tasks on invoices, a folder each, and what they share: one invoice model, its arithmetic and its printing."""
