"""One folder a lesson: its text, checks, figures, mistakes and accepted answers."""
