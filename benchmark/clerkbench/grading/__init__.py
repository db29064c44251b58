"""Finding the answer in a reply, and comparing its fields and values."""
