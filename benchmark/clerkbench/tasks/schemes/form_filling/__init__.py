"""form_filling: one scheme's application form, from a citizen's file."""
