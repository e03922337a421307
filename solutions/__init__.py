"""The reference answers: one module a lesson, in plain NumPy."""
