"""Calling a student's function, and looking at it."""
