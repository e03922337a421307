"""Lesson 01: the perceptron."""
