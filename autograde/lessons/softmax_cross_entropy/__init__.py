"""Lesson 05: softmax and losses."""
