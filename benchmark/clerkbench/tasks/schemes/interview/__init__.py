"""scheme_interview: find a citizen's schemes by asking, and ask nothing idle."""
