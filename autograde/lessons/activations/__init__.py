"""Lesson 03: activation functions."""
