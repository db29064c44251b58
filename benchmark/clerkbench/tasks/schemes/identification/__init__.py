"""scheme_identification: every scheme for which a citizen qualifies."""
