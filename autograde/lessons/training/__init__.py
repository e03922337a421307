"""Lesson 06: training."""
