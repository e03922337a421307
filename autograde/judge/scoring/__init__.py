"""From what a function returns to its verdict."""
