"""One episode's life: generate it, render it, play its conversation, grade it."""
