"""Lesson 00: arrays and their shapes."""
