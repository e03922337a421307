"""Lesson 04: the forward pass of a multilayer perceptron."""
