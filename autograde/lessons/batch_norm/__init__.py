"""Lesson 07: batch normalisation."""
