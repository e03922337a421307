"""Lesson 02: the linear layer."""
