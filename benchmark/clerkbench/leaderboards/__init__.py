"""Grading a journal and reporting on it."""
