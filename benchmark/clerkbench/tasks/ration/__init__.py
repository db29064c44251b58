"""A fair-price shop's ledgers."""
