"""The page at /web, where a person plays an episode and then sees its answer."""
