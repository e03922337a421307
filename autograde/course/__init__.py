"""The course folder: releasing, grading a class, the gradebook, lateness, export."""
