"""scheme_ranking: a citizen's best five schemes, what each is worth, and the facts on which each rests."""
