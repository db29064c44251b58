"""What the search tasks share: sorting numbered items into groups whose totals are known."""
