"""Lesson 10: why a network does not learn, read from its layers."""
