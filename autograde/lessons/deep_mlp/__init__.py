"""Lesson 09: a deep MLP."""
